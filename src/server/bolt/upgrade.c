#include "server/bolt/upgrade.h"

#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <strings.h>

#include "server/common/client_error.h"

enum { HOST, ORIGIN, UPGRADE, KEY, VERSION, FIELDS };

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (size_t size = strlen(text); size && strchr(" \t", text[size - 1]); size--)
        text[size - 1] = '\0';
    return text;
}

/* Finds the fields that matter. Returns false if the head is malformed or has one of them twice. */
static bool parse_head(char *head, const char *values[static FIELDS]) {
    static const char *const names[FIELDS] = {"Host", "Origin", "Upgrade", "Sec-WebSocket-Key",
                                              "Sec-WebSocket-Version"};
    char *end = strstr(head, "\r\n");
    if (!end || strncmp(head, "GET ", 4) != 0) return false;
    for (char *line = end + 2; (end = strstr(line, "\r\n")); line = end + 2) {
        if (end == line) return end[2] == '\0';
        *end = '\0';
        size_t size = strcspn(line, ": \t");
        if (line[size] != ':') return false;
        line[size] = '\0';
        for (size_t i = 0; i < FIELDS; i++) {
            if (strcasecmp(line, names[i]) != 0) continue;
            if (values[i]) return false;
            values[i] = trim(line + size + 1);
        }
    }
    return false;
}

static void refuse(gk_buf *response, const char *status, const char *message) {
    gk_buf_format(response,
                  "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
                  "Sec-WebSocket-Version: 13\r\nConnection: close\r\n\r\n%s\n",
                  status, strlen(message) + 1, message);
}

static void accept_key(gk_buf *response, const char *key) {
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    struct sha1_ctx context;
    uint8_t digest[SHA1_DIGEST_SIZE];
    char text[BASE64_ENCODE_RAW_LENGTH(sizeof digest) + 1] = {0};
    sha1_init(&context);
    sha1_update(&context, strlen(key), (const uint8_t *)key);
    sha1_update(&context, strlen(suffix), (const uint8_t *)suffix);
    sha1_digest(&context, sizeof digest, digest);
    base64_encode_raw(text, sizeof digest, digest);
    gk_buf_format(
        response,
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Accept: %s\r\n\r\n",
        text);
}

bool gk_websocket_upgrade(gk_server *server, char *head, gk_buf *response) {
    const char *values[FIELDS] = {0};
    gk_error error;
    if (!parse_head(head, values) || !values[HOST]) {
        refuse(response, "400 Bad Request", "the request is malformed, or its head is over 32 KiB");
    } else if (!gk_auth_allows_request(&server->auth, values[HOST], values[ORIGIN])) {
        gk_server_refuse(server, GK_WRONG_HOST, &error);
        refuse(response, "403 Forbidden", gk_client_message_of(server, &error).text);
    } else if (!values[UPGRADE] || strcasecmp(values[UPGRADE], "websocket") != 0 || !values[KEY] ||
               !values[VERSION] || strcmp(values[VERSION], "13") != 0) {
        refuse(response, "400 Bad Request", "this port is for Bolt, alone or in a WebSocket");
    } else {
        accept_key(response, values[KEY]);
        return true;
    }
    return false;
}
