/* Decides who may use the server, by password and by host name, and holds its TLS certificate. It
 * is safe for many threads. */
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
    gnutls_datum_t certificate; /* in PEM, as is the key; without TLS, all from here is NULL */
    gnutls_datum_t key;
    gnutls_certificate_credentials_t credentials;
    gnutls_x509_crt_t x509;
} gk_auth;

/* Checks the options and loads the certificate. Release the struct even if this fails. */
gk_status gk_auth_init(gk_auth *auth, const gk_server_options *options, gk_error *error);
void gk_auth_release(gk_auth *auth);

/* Checks a user and a password in a time that says nothing about the password. A refusal is
 * delayed, to hinder guessing. */
bool gk_auth_check_password(const gk_auth *auth, gk_bytes user, gk_bytes password);

/* Tells whether a Host header names this server, and an Origin header a page that may use it.
 * Either may be NULL. Any other host may be a name that a web page has pointed at the server in
 * order to read from it (DNS rebinding). */
bool gk_auth_allows_request(const gk_auth *auth, const char *host, const char *origin);

#endif
