/* Who may ask: the password, the server's names, and its certificate. Safe for many threads. */
#ifndef GK_SERVER_COMMON_AUTH_H
#define GK_SERVER_COMMON_AUTH_H

#include <gnutls/gnutls.h>
#include <nettle/sha2.h>

#include "base/bytes.h"
#include "graphkiln/server.h"

#define GK_TLS_VERSIONS "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

typedef struct {
    const gk_server_options *options;
    uint8_t digest[SHA256_DIGEST_SIZE]; /* of the password */
    gnutls_datum_t certificate;         /* these two are PEM text; without TLS, the rest is NULL */
    gnutls_datum_t key;
    gnutls_certificate_credentials_t credentials;
    gnutls_x509_crt_t own;
} gk_guard;

/* The caller releases it in any case. */
gk_status gk_guard_init(gk_guard *guard, const gk_server_options *options, gk_error *error);
void gk_guard_release(gk_guard *guard);

/* How long it takes says nothing of the password. A refusal is slow, to hinder guessing. */
bool gk_guard_admits(const gk_guard *guard, gk_bytes user, gk_bytes password);

/* Whether a Host header names this server. Any other name may be one that a web page has pointed at
 * it, to read from it. */
bool gk_guard_is_host(const gk_guard *guard, const char *host);

/* Whether an Origin header is that of our own page. */
bool gk_guard_is_origin(const gk_guard *guard, const char *origin, const char *host);

#endif
