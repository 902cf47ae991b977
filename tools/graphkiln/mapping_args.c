#include "mapping_args.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    mapping_args *in;
    const command *of;
    size_t next;
} parser;

static const char *peek(const parser *p) {
    return p->next < p->in->given.count ? p->in->given.items[p->next] : NULL;
}

static const char *need_value(parser *p, gk_setting flag) {
    if (flag.value) return flag.value;
    if (!peek(p)) fail_usage(p->of, "--%s needs a value", flag.name);
    return p->in->given.items[p->next++];
}

static bool is_truth(const char *word) {
    return word && (strcasecmp(word, "true") == 0 || strcasecmp(word, "false") == 0);
}

static const char *switch_value(parser *p, gk_setting flag) {
    return flag.value || !is_truth(peek(p)) ? flag.value : need_value(p, flag);
}

static gk_setting split(mapping_args *in, const char *text) {
    size_t size = strcspn(text, "=");
    return (gk_setting){string_list_add(&in->names, text, size),
                        text[size] ? text + size + 1 : NULL};
}

static gk_setting need_pair(parser *p, gk_setting flag, const char *form) {
    gk_setting pair = split(p->in, need_value(p, flag));
    if (!pair.value) fail_usage(p->of, "--%s needs %s, not %s", flag.name, form, pair.name);
    return pair;
}

static bool is_group(const char *name) {
    return strcmp(name, "nodes") == 0 || strcmp(name, "relationships") == 0;
}

/* Tells whether a word names files, and not a database. */
static bool names_files(const char *word) {
    return strpbrk(word, "./=,") || strcmp(word, "-") == 0;
}

static void take_import_flag(parser *p, gk_setting flag) {
    mapping_args *in = p->in;
    /* "--nodes *.csv" comes as many words, since the shell expands it. */
    bool open = is_group(flag.name) && !flag.value;
    flag.value =
        gk_mapping_flag(flag.name) == GK_FLAG_SWITCH ? switch_value(p, flag) : need_value(p, flag);
    in->flags[in->flag_count++] = flag;
    while (open && peek(p) && *peek(p) != '-' && names_files(peek(p)))
        in->flags[in->flag_count++] = (gk_setting){flag.name, in->given.items[p->next++]};
}

/* Translates neo4j-admin's names for options of build. Returns false for any other flag. */
static bool take_alias(parser *p, gk_setting flag) {
    static const struct {
        const char *theirs;
        const char *ours;
        bool has_value;
    } aliases[] = {{"overwrite-destination", "--force", false},
                   {"force", "--force", false},
                   {"dry-run", "--dry-run", false},
                   {"report-file", "--rejects", true},
                   {"temp-path", "--temp-dir", true}};
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        if (strcmp(flag.name, aliases[i].theirs) != 0) continue;
        const char *value = aliases[i].has_value ? need_value(p, flag) : switch_value(p, flag);
        if (!aliases[i].has_value && value && !is_truth(value))
            fail_usage(p->of, "--%s needs true or false, not \"%s\"", flag.name, value);
        if (aliases[i].has_value || !value || strcasecmp(value, "true") == 0)
            string_list_add(&p->in->rest, aliases[i].ours, SIZE_MAX);
        if (aliases[i].has_value) string_list_add(&p->in->rest, value, SIZE_MAX);
        return true;
    }
    return false;
}

/* Neo4j 3 wrote --nodes:LABEL FILE, where later versions write --nodes=LABEL=FILE. */
static void refuse_old_syntax(const parser *p, gk_setting flag) {
    const char *colon = strchr(flag.name, ':');
    if (!colon) return;
    const char *group = string_list_add(&p->in->names, flag.name, (size_t)(colon - flag.name));
    const char *files = flag.value ? flag.value : peek(p) && *peek(p) != '-' ? peek(p) : "FILE";
    if (is_group(group))
        fail_usage(p->of, "--%s is the spelling of Neo4j 3; write --%s=%s=%s", flag.name, group,
                   colon + 1, files);
}

static bool take_option(parser *p, gk_setting flag) {
    gk_mapping_options *options = &p->in->options;
    refuse_old_syntax(p, flag);
    if (strcmp(flag.name, "bind") == 0)
        p->in->binds[options->bind_count++] = need_pair(p, flag, "SOURCE=PATH");
    else if (strcmp(flag.name, "bind-command") == 0)
        p->in->commands[options->command_count++] = need_pair(p, flag, "SOURCE=COMMAND");
    else if (strcmp(flag.name, "var") == 0)
        p->in->variables[options->variable_count++] = need_pair(p, flag, "NAME=VALUE");
    else if (strcmp(flag.name, "base") == 0)
        string_list_add(&p->in->base_paths, need_value(p, flag), SIZE_MAX);
    else if (strcmp(flag.name, "schema") == 0)
        options->schema = need_value(p, flag);
    else if (gk_mapping_flag(flag.name))
        take_import_flag(p, flag);
    else
        return take_alias(p, flag);
    return true;
}

void mapping_args_take_options(mapping_args *in, arguments *args) {
    parser p = {in, args->command, 0};
    for (int i = 0; i < args->argc; i++)
        argfile_expand(&in->given, p.of, args->argv[i], &in->folder);
    in->options.folder = in->folder;
    in->flags = check_alloc(calloc(in->given.count, sizeof(gk_setting)));
    in->options.binds = in->binds = check_alloc(calloc(in->given.count, sizeof(gk_setting)));
    in->options.commands = in->commands = check_alloc(calloc(in->given.count, sizeof(gk_setting)));
    in->options.variables = in->variables =
        check_alloc(calloc(in->given.count, sizeof(gk_setting)));
    for (bool ended = false; peek(&p);) {
        const char *word = in->given.items[p.next++];
        ended |= strcmp(word, "--") == 0;
        if (ended || strncmp(word, "--", 2) != 0 || !take_option(&p, split(in, word + 2)))
            string_list_add(&in->rest, word, SIZE_MAX);
    }
    args->argc = (int)in->rest.count;
    args->argv = in->argv = check_alloc(calloc(in->rest.count + 1, sizeof(char *)));
    memcpy(in->argv, in->rest.items, in->rest.count * sizeof(char *));
}

static void refuse_rows(const command *of, const char *path) {
    if (fnmatch("*.[ct]sv?(.gz|.zst|.bz2|.xz|.zip)", path, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
        fail_usage(of,
                   "%s holds rows, and %s needs a mapping that says what they stand for; "
                   "to get one, run: graphkiln suggest *.csv > mapping.yaml",
                   path, of->name);
}

/* Takes the words of "database import full" or "database import incremental" off the operands. */
static void take_subcommand(mapping_args *in, arguments *args) {
    static const char *const words[] = {"neo4j-admin", "database", "import", "full", "incremental"};
    for (size_t i = 0; i < sizeof words / sizeof *words && args->operand_count; i++) {
        if (strcmp(args->operands[0], words[i]) != 0) continue;
        if (strcmp(words[i], "incremental") == 0)
            in->flags[in->flag_count++] = (gk_setting){words[i], NULL};
        args->operands++;
        args->operand_count--;
    }
}

void mapping_args_take_operands(mapping_args *in, arguments *args) {
    bool grouped = false;
    for (size_t i = 0; i < in->flag_count; i++)
        grouped |= is_group(in->flags[i].name);
    if (in->flag_count && !grouped)
        fail_usage(args->command,
                   "--%s goes with --nodes and --relationships; a mapping has its own settings",
                   in->flags->name);
    if (grouped) take_subcommand(in, args);
    bool needs_mapping = !in->base_paths.count || in->options.bind_count ||
                         in->options.command_count || in->options.variable_count ||
                         in->options.schema;
    if (!grouped && args->operand_count) refuse_rows(args->command, args->operands[0]);
    expect_operands(args, !grouped && needs_mapping, 1);
    if (!grouped)
        in->path = args->operand_count ? args->operands[0] : NULL;
    else if (args->operand_count && names_files(args->operands[0]))
        fail_usage(
            args->command,
            "%s does not go with --nodes or --relationships; give a mapping or those, not both",
            args->operands[0]);
    else if (args->operand_count)
        in->flags[in->flag_count++] = (gk_setting){"database", args->operands[0]};
}

gk_status mapping_args_read(mapping_args *in, gk_mapping **mapping, gk_error *error) {
    gk_bases *bases = &in->options.bases;
    *mapping = NULL;
    bases->stores = in->bases = check_alloc(calloc(in->base_paths.count + 1, sizeof(gk_store *)));
    for (; bases->count < in->base_paths.count; bases->count++) {
        gk_status status =
            gk_store_open(in->base_paths.items[bases->count], &in->bases[bases->count], error);
        if (status) return status;
    }
    if (!in->path && !in->flag_count) return GK_OK;
    return in->path ? gk_mapping_read(in->path, &in->options, mapping, error)
                    : gk_mapping_import(in->flags, in->flag_count, &in->options, mapping, error);
}

void mapping_args_release(mapping_args *in) {
    for (size_t i = 0; i < in->options.bases.count; i++)
        gk_store_close(in->bases[i]);
    free(in->bases);
    string_list_release(&in->base_paths);
    string_list_release(&in->given);
    string_list_release(&in->rest);
    string_list_release(&in->names);
    free(in->argv);
    free(in->folder);
    free(in->flags);
    free(in->binds);
    free(in->commands);
    free(in->variables);
}
