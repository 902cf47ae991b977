#include "server/common/auth.h"

#include <arpa/inet.h>
#include <errno.h>
#include <gnutls/x509.h>
#include <nettle/memops.h>
#include <strings.h>
#include <unistd.h>

#include "base/error.h"

static void digest_of(gk_bytes text, uint8_t digest[static SHA256_DIGEST_SIZE]) {
    struct sha256_ctx context;
    sha256_init(&context);
    if (text.size) sha256_update(&context, text.size, text.data);
    sha256_digest(&context, SHA256_DIGEST_SIZE, digest);
}

static gk_status load(const char *path, gnutls_datum_t *text, gk_error *error) {
    return gnutls_load_file(path, text) ? gk_fail_system(error, errno, "cannot read %s", path)
                                        : GK_OK;
}

gk_status gk_auth_init(gk_auth *auth, const gk_server_options *options, gk_error *error) {
    *auth = (gk_auth){.options = options};
    if (!options->password || !*options->password)
        return gk_fail(error, GK_INVALID, "the password is empty; give one");
    digest_of(gk_bytes_of(options->password), auth->digest);
    if (!options->tls_certificate != !options->tls_key)
        return gk_fail(error, GK_INVALID,
                       "TLS needs both options.tls_certificate and options.tls_key");
    if (!options->tls_key) return GK_OK;
    gk_status status = load(options->tls_certificate, &auth->certificate, error);
    if (!status) status = load(options->tls_key, &auth->key, error);
    if (status) return status;
    int result = gnutls_certificate_allocate_credentials(&auth->credentials);
    if (!result)
        result = gnutls_certificate_set_x509_key_mem(auth->credentials, &auth->certificate,
                                                     &auth->key, GNUTLS_X509_FMT_PEM);
    if (!result) result = gnutls_x509_crt_init(&auth->x509);
    if (!result)
        result = gnutls_x509_crt_import(auth->x509, &auth->certificate, GNUTLS_X509_FMT_PEM);
    return result ? gk_fail(error, GK_INVALID,
                            "%s and %s are not a certificate and its unencrypted key, in PEM: %s",
                            options->tls_certificate, options->tls_key, gnutls_strerror(result))
                  : GK_OK;
}

void gk_auth_release(gk_auth *auth) {
    gnutls_free(auth->certificate.data);
    gnutls_free(auth->key.data);
    if (auth->credentials) gnutls_certificate_free_credentials(auth->credentials);
    if (auth->x509) gnutls_x509_crt_deinit(auth->x509);
}

bool gk_auth_check_password(const gk_auth *auth, gk_bytes user, gk_bytes password) {
    enum { PAUSE_MICROSECONDS = 200000 };
    uint8_t digest[SHA256_DIGEST_SIZE];
    digest_of(password, digest);
    bool admitted = memeql_sec(digest, auth->digest, sizeof digest) &&
                    gk_bytes_equal(user, gk_bytes_of("graphkiln"));
    if (!admitted) usleep(PAUSE_MICROSECONDS);
    return admitted;
}

typedef struct {
    char text[256];
} host_name;

/* Returns a host's name without its port and brackets. The name is empty if it is too long. */
static host_name name_of(const char *host) {
    host_name name = {{0}};
    size_t size = *host == '[' ? strcspn(++host, "]") : strcspn(host, ":");
    if (size < sizeof name.text) memcpy(name.text, host, size);
    return name;
}

static bool is_listed(const gk_auth *auth, const char *name) {
    for (size_t i = 0; i < auth->options->host_count; i++)
        if (strcasecmp(name, name_of(auth->options->hosts[i]).text) == 0) return true;
    return false;
}

static bool allows_host(const gk_auth *auth, const char *host) {
    host_name name = name_of(host);
    struct in6_addr address;
    return inet_pton(*host == '[' ? AF_INET6 : AF_INET, name.text, &address) == 1 ||
           strcasecmp(name.text, "localhost") == 0 ||
           strcasecmp(name.text, auth->options->address) == 0 || is_listed(auth, name.text) ||
           (auth->x509 && gnutls_x509_crt_check_hostname(auth->x509, name.text));
}

/* A proxy may have changed the scheme, or replaced a listed host by another in the Host header, so
 * the scheme is ignored and any listed host will do. */
static bool allows_origin(const gk_auth *auth, const char *origin, const char *host) {
    const char *rest = strncmp(origin, "http://", 7) == 0    ? origin + 7
                       : strncmp(origin, "https://", 8) == 0 ? origin + 8
                                                             : NULL;
    return rest && (strcasecmp(rest, host) == 0 || is_listed(auth, name_of(rest).text));
}

bool gk_auth_allows_request(const gk_auth *auth, const char *host, const char *origin) {
    return (!host || allows_host(auth, host)) &&
           (!origin || allows_origin(auth, origin, host ? host : ""));
}
