#include "flags.h"

#include <stdlib.h>
#include <string.h>

#include "exit.h"

const gk_option_name flag_names[] = {
    /* gk_build_options and gk_mapping_options */
    {"force", "--force"},
    {"memory", "--memory"},
    {"threads", "--threads"},
    {"temp_dir", "--temp-dir"},
    {"max_bad_rows", "--max-bad-rows"},
    {"dry_run", "--dry-run"},
    {"rejects", "--rejects"},
    {"bases", "--base"},
    {"binds", "--bind"},
    {"commands", "--bind-command"},
    {"variables", "--var"},
    {"schema", "--schema"},
    /* gk_export_options, gk_result_options and gk_query_options */
    {"strict", "--strict"},
    {"verbatim", "--verbatim"},
    {"seconds", "--timeout"},
    /* gk_check_options */
    {"junit", "--junit"},
    /* gk_server_options */
    {"address", "--listen"},
    {"http_port", "--http"},
    {"bolt_port", "--bolt"},
    {"tls_certificate", "--tls-cert"},
    {"tls_key", "--tls-key"},
    {"allow_plain_text", "--no-tls"},
    {"hosts", "--allow-host"},
    {"agent", "--bolt-agent"},
    {"connections", "--max-connections"},
    {"message_size", "--max-message"},
    {"idle_seconds", "--idle-timeout"},
    {"query_seconds", "--timeout"},
    {"query_memory", "--memory"},
    {"total_memory", "--total-memory"},
};

const size_t flag_name_count = sizeof flag_names / sizeof *flag_names;

/* No flag is twice as long as the words that it replaces. A message of the usual length needs no
 * allocation, since it may be saying that memory has run out. */
void show_message(FILE *out, const char *prefix, const char *message) {
    char usual[4096];
    size_t capacity = 2 * strlen(message) + 1;
    char *text = capacity <= sizeof usual ? usual : check_alloc(malloc(capacity));
    gk_rename_options(message, flag_names, flag_name_count, text, capacity);
    fprintf(out, "%s%s\n", prefix, text);
    if (text != usual) free(text);
}
