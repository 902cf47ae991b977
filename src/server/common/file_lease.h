/* Keeps writers away from a store while it is opened. LMDB follows the pointers in its pages
 * unchecked, so it can crash on a file that changes after the seal has vouched for it. */
#ifndef GK_SERVER_COMMON_FILE_LEASE_H
#define GK_SERVER_COMMON_FILE_LEASE_H

/* Takes a read lease of fcntl(2), after waiting up to a second for any writer to close the file.
 * Until the descriptor that it returns is closed, an open for writing blocks. It returns -1 if
 * there is no lease to be had, as for another user's file. */
int gk_file_lease_take(const char *path);

#endif
