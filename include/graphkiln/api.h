/* The library's version, and the rules that hold in all its headers:
 *
 * - A call that can fail returns a gk_status, and says why in a gk_error that the caller owns.
 * - What is opened, started or read into a handle is the caller's, to end with the one close, stop
 *   or free of its type. A failure sets the handle to NULL, and those calls accept NULL.
 * - Arguments are borrowed for the call alone, unless a comment says that they must outlive it.
 * - A pointer to const that a call gives is never the caller's to free. Its comment says how long
 *   it lasts. */
#ifndef GRAPHKILN_API_H
#define GRAPHKILN_API_H

#define GK_VERSION "0.2.0"

/* The libraries export what is declared between these two, and nothing else. */
#ifdef __cplusplus
#define GK_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define GK_END_API                                                                                 \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define GK_BEGIN_API _Pragma("GCC visibility push(default)")
#define GK_END_API _Pragma("GCC visibility pop")
#endif

GK_BEGIN_API

/* Returns the GK_VERSION of the library that is running, as a static string. */
const char *gk_version(void);

GK_END_API

#endif
