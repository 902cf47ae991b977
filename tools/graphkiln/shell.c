/* The shell command reads queries and its own commands, a line at a time. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "complete_query.h"
#include "line_editor.h"
#include "script.h"
#include "show.h"
#include "signals.h"

#define BLANKS " \t\r\n"

enum { MOST_NESTED_FILES = 16 };

typedef struct {
    gk_store *store;
    gk_reader *reader;
    script_options options;
    parameter_set parameters;
    char *output; /* the file for the next query, or NULL */
    bool replaces;
    bool is_interactive; /* Signals are caught throughout, and not only while a file is written. */
    bool has_printed;
    bool has_ended;
    unsigned depth; /* of the files that are being read */
} shell;

/* Where lines come from: an editor, or else a file. */
typedef struct {
    shell *sh;
    line_editor *editor;
    FILE *file;
    gk_error_place origin; /* of the text */
    uint64_t lines;
    char *text; /* the lines of the query so far */
    size_t size;
    bool has_ended;
} input;

static script_options current_options(const shell *sh) {
    script_options options = sh->options;
    options.query.parameters = sh->parameters.items;
    options.query.parameter_count = sh->parameters.count;
    return options;
}

/* A file gets all of one query, whatever the limits of a table are. */
static gk_status run_to_file(shell *sh, const input *in, script_options *options, gk_error *error) {
    options->result.path = sh->output;
    options->result.force = sh->replaces;
    options->rows = options->width = NO_LIMIT;
    options->has_format = false;
    script_settle_format(options);
    signals_catch();
    gk_status status = script_run(sh->reader, in->text, in->size, options, error);
    if (!sh->is_interactive) signals_release();
    if (status == GK_DONE) return status;
    if (!status) fputs("wrote ", stderr), show_text(stderr, sh->output), fputc('\n', stderr);
    free(sh->output);
    sh->output = NULL;
    return status;
}

static gk_status run_queries(shell *sh, const input *in, gk_error *error) {
    script_options options = current_options(sh);
    options.query.origin = in->editor ? NULL : &in->origin;
    options.follows_rows = sh->has_printed && !in->editor;
    if (sh->output) return options.follows_rows = false, run_to_file(sh, in, &options, error);
    if (is_binary(options.result.format))
        return set_error(error, GK_INVALID, "this format needs a file; name one with :output");
    gk_status status = script_run(sh->reader, in->text, in->size, &options, error);
    sh->has_printed |= !status;
    return status;
}

/* Returns a copy of a file's name without quotes around it, and with the home folder for a ~. */
static char *path_in(const char *text) {
    size_t size = strlen(text);
    bool is_quoted = size > 1 && strchr("'\"", *text) && text[size - 1] == *text;
    const char *home = strncmp(text + is_quoted, "~/", 2) == 0 ? getenv("HOME") : NULL;
    size_t skipped = (size_t)is_quoted + (home != NULL);
    return format_text("%s%.*s", home ? home : "", (int)(size - skipped - is_quoted),
                       text + skipped);
}

/* The shell's own commands. Each takes the rest of its line, without the blanks around it. */

static gk_status do_exit(shell *sh, char *rest, gk_error *error) {
    (void)rest, (void)error;
    sh->has_ended = true;
    return GK_OK;
}

static gk_status do_schema(shell *sh, char *rest, gk_error *error) {
    if (*rest) return set_error(error, GK_INVALID, ":schema takes nothing");
    show_schema(gk_store_schema(sh->store));
    return GK_OK;
}

static gk_status do_param(shell *sh, char *rest, gk_error *error) {
    script_options options = current_options(sh);
    if (*rest && strcmp(rest, "clear") != 0)
        return parameters_define(&sh->parameters, sh->reader, rest, &options.query, error);
    if (*rest) parameters_release(&sh->parameters);
    parameters_show(&sh->parameters);
    return GK_OK;
}

static gk_status do_format(shell *sh, char *rest, gk_error *error) {
    if (!*rest) return puts(result_formats[sh->options.result.format]), GK_OK;
    return find_format(result_formats, rest, &sh->options.result.format)
               ? GK_OK
               : set_error(error, GK_INVALID,
                           "the formats are table, csv, jsonl, parquet and arrow");
}

static gk_status do_output(shell *sh, char *rest, gk_error *error) {
    static const char force[] = "--force ";
    bool replaces = strncmp(rest, force, strlen(force)) == 0;
    char *path = path_in(rest + (replaces ? strlen(force) : 0));
    bool is_file =
        strchr(basename(path), '.') && script_settle_format(&(script_options){.result.path = path});
    free(sh->output);
    sh->output = is_file ? path : NULL;
    sh->replaces = replaces;
    if (!is_file) free(path);
    return is_file || !*rest
               ? GK_OK
               : set_error(error, GK_INVALID,
                           "end the name with .csv, .jsonl, .parquet, .arrow or .txt");
}

static gk_status set_limit(const char *text, uint64_t *limit, gk_error *error) {
    if (!*text) *limit = 0;
    return !*text || parse_limit(text, limit)
               ? GK_OK
               : set_error(error, GK_INVALID, "give a number above 0, or all");
}

static gk_status do_rows(shell *sh, char *rest, gk_error *error) {
    return set_limit(rest, &sh->options.rows, error);
}

static gk_status do_width(shell *sh, char *rest, gk_error *error) {
    return set_limit(rest, &sh->options.width, error);
}

static gk_status run_entries(input *in, gk_error *error);

static gk_status do_source(shell *sh, char *rest, gk_error *error) {
    if (sh->depth == MOST_NESTED_FILES)
        return set_error(error, GK_INVALID, "files run one another 16 deep, which is the limit");
    char *path = path_in(rest);
    char *shown = check_alloc(gk_printable(path));
    input in = {sh, .file = fopen(path, "re")};
    snprintf(in.origin.file, sizeof in.origin.file, "%s", shown);
    sh->depth++;
    gk_status status =
        in.file ? run_entries(&in, error)
                : set_error(error, GK_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    sh->depth--;
    if (in.file) fclose(in.file);
    free(shown);
    free(path);
    return status;
}

static gk_status do_help(shell *sh, char *rest, gk_error *error);

static const struct {
    const char *names[2]; /* The second is that of another shell. */
    gk_status (*run)(shell *sh, char *rest, gk_error *error);
    const char *takes;
    const char *help;
} actions[] = {
    {{"schema", "tables"}, do_schema, "", "show the labels, edge types and properties"},
    {{"param", "params"},
     do_param,
     "NAME => VALUE",
     "set $NAME; alone, list them; with clear, drop them"},
    {{"format", "mode"}, do_format, "FORMAT", "print a table, csv or jsonl"},
    {{"output", "once"}, do_output, "[--force] FILE", "write the next query's rows to a file"},
    {{"rows", "maxrows"}, do_rows, "N|all", "limit the rows that a table shows"},
    {{"width", "maxwidth"}, do_width, "N|all", "limit the width of a table"},
    {{"source", "read"}, do_source, "FILE", "run the queries and commands in a file"},
    {{"help", "?"}, do_help, "", "show this"},
    {{"exit", "quit"}, do_exit, "", "leave, as Ctrl-D does"}};

enum { ACTIONS = sizeof actions / sizeof *actions };

static gk_status do_help(shell *sh, char *rest, gk_error *error) {
    (void)sh, (void)rest, (void)error;
    puts("End a query with a semicolon. Tab completes a name, and Ctrl-C stops a query.\n");
    for (size_t i = 0; i < ACTIONS; i++)
        printf("  :%-6s %-14s  %s\n", actions[i].names[0], actions[i].takes, actions[i].help);
    return GK_OK;
}

/* Returns whether a text is exit, quit or help, which work without a colon. */
static bool is_bare_command(const char *text) {
    bool starts = !strncasecmp(text, "exit", 4) || !strncasecmp(text, "quit", 4) ||
                  !strncasecmp(text, "help", 4);
    return starts && !text[4 + strspn(text + 4, BLANKS ";")];
}

/* Returns where the name of a command starts, or NULL if the line has none. */
static const char *command_in(const char *line) {
    line += strspn(line, BLANKS);
    if (*line == ':' || *line == '.') return line + 1;
    return is_bare_command(line) ? line : NULL;
}

static gk_status run_command(shell *sh, char *name, gk_error *error) {
    for (size_t size = strlen(name); size && strchr(BLANKS ";", name[size - 1]);)
        name[--size] = 0;
    char *rest = name + strcspn(name, BLANKS);
    if (*rest) *rest++ = 0;
    for (size_t i = 0; i < ACTIONS; i++)
        if (!strcasecmp(name, actions[i].names[0]) || !strcasecmp(name, actions[i].names[1]))
            return actions[i].run(sh, rest + strspn(rest, BLANKS), error);
    return set_error(error, GK_INVALID, "there is no command :%s; :help lists them", name);
}

/* Reading. */

/* Completes a command's name, or the format behind it. */
static const char *complete_command(const char *name, bool has_dot, string_list *words) {
    size_t size = strcspn(name, BLANKS);
    const char *typed = name[size] ? name + size + strspn(name + size, BLANKS) : name;
    for (size_t i = 0; i < ACTIONS; i++) {
        const char *own = actions[i].names[has_dot];
        if (strncmp(own, name, size) != 0) continue;
        if (typed == name) string_list_add(words, own, SIZE_MAX);
        if (typed == name || own[size] || actions[i].run != do_format) continue;
        for (gk_result_format format = 0; !is_binary(format); format++)
            if (strncasecmp(result_formats[format], typed, strlen(typed)) == 0)
                string_list_add(words, result_formats[format], SIZE_MAX);
    }
    return typed;
}

static const char *complete_line(void *context, const char *line, string_list *words) {
    const input *in = context;
    const char *name = in->size ? NULL : command_in(line);
    if (name && !strstr(name, "=>"))
        return complete_command(name, name > line && name[-1] == '.', words);
    char *text = format_text("%.*s%s", (int)in->size, in->size ? in->text : "", line);
    const char *word = complete_query(in->sh->reader, &in->sh->parameters, text, words);
    const char *start = word && word >= text + in->size ? line + (word - (text + in->size)) : NULL;
    if (!start) string_list_release(words);
    free(text);
    return start;
}

/* Adds a line to the text, and returns it. Returns NULL at the end, or after a signal. */
static char *read_line(input *in) {
    char *piped = NULL;
    size_t room;
    const char *line =
        in->editor ? line_editor_read(in->editor, in->size ? "      ...> " : "graphkiln> ") : NULL;
    ssize_t size =
        in->editor ? (line ? (ssize_t)strlen(line) : -1) : getline(&piped, &room, in->file);
    if (!in->editor) line = piped;
    if (!in->size) in->origin.line = in->lines + 1, in->origin.column = 1;
    if (size > 3 && !in->lines && memcmp(line, "\xEF\xBB\xBF", 3) == 0) line += 3, size -= 3;
    if (size > 0) {
        in->text = check_alloc(realloc(in->text, in->size + (size_t)size + 1));
        memcpy(in->text + in->size, line, (size_t)size + 1);
        in->size += (size_t)size;
        in->lines++;
    }
    free(piped);
    return size > 0 ? in->text + in->size - size : NULL;
}

/* Reads up to the end of a command or a query. Returns false if there is none to run. Only a line
 * with a semicolon or the end of a comment can finish what is open. */
static bool read_entry(input *in) {
    for (const char *line; (line = read_line(in));) {
        const char *name = command_in(line);
        if (in->size > LONGEST_TEXT || (line == in->text && name)) return true;
        if ((line == in->text || strchr(line, ';') || strstr(line, "*/")) &&
            !gk_query_is_unfinished(in->text, in->size))
            return true;
        if (in->editor && name && is_bare_command(name))
            fputs("a query or a quote is still open; end it with a semicolon, or drop it with "
                  "Ctrl-C\n",
                  stderr);
    }
    in->has_ended = !signals_caught();
    return !in->editor && in->size && !ferror(in->file);
}

/* What has been dropped goes into the history too, so that it can be mended. */
static gk_status take_entry(input *in, gk_error *error) {
    bool is_whole = read_entry(in);
    if (!in->editor && ferror(in->file))
        return set_error(error, GK_SYSTEM, "cannot read %s: %s", in->origin.file, strerror(errno));
    while (in->size && in->text[in->size - 1] && strchr(BLANKS, in->text[in->size - 1]))
        in->text[--in->size] = 0;
    if (in->editor && in->size) line_editor_remember(in->editor, in->text);
    if (!is_whole || !in->size) return GK_OK;
    char *name = (char *)command_in(in->text);
    gk_status status = name ? run_command(in->sh, name, error) : run_queries(in->sh, in, error);
    return status == GK_DONE ? GK_OK : status;
}

/* Runs commands and queries until the input ends or the output fails. Without an editor, it also
 * stops at the first that fails. */
static gk_status run_entries(input *in, gk_error *error) {
    gk_status status = GK_OK;
    for (; !status && !in->has_ended && !in->sh->has_ended && !signals_caught() && !ferror(stdout);
         in->size = 0) {
        status = take_entry(in, error);
        fflush(stdout);
        if (!in->editor) continue;
        if (signals_forget_interrupt() && status) fputc('\n', stderr);
        if (status) finish_command(status, error);
        status = GK_OK;
    }
    free(in->text);
    return status;
}

static gk_status run_prompt(shell *sh, gk_error *error) {
    const gk_schema *schema = gk_store_schema(sh->store);
    input in = {sh, .editor = line_editor_open(complete_line, &in)};
    signals_catch();
    fprintf(stderr, "graphkiln %s. Vertices: %s, edges: %s. Type :help for help.\n", gk_version(),
            format_count(schema->vertices).text, format_count(schema->edges).text);
    gk_status status = run_entries(&in, error);
    line_editor_close(in.editor);
    return status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {SCRIPT_OPTIONS, {0}};
    arguments args = {&shell_command, argc, argv, .options = options};
    gk_property given[argc];
    shell sh = {.options = script_defaults(given, ":"), .is_interactive = isatty(STDIN_FILENO)};
    gk_error error;
    for (int code; (code = next_option(&args)) != -1;)
        script_take_option(&shell_command, code, &sh.options);
    expect_operands(&args, 1, 1);
    gk_status status = gk_store_open(args.operands[0], &sh.store, &error);
    if (!status) status = gk_reader_open(sh.store, &sh.reader, &error);
    for (size_t i = 0; !status && i < sh.options.query.parameter_count; i++)
        status = parameters_put(&sh.parameters, sh.reader, &given[i], &error);
    if (!status)
        status = sh.is_interactive
                     ? run_prompt(&sh, &error)
                     : run_entries(&(input){&sh, .file = stdin, .origin.file = "stdin"}, &error);
    signals_raise_caught();
    parameters_release(&sh.parameters);
    free(sh.output);
    gk_reader_close(sh.reader);
    gk_store_close(sh.store);
    return finish_command(status, &error);
}

const command shell_command = {
    "shell",
    "Ask a store questions at a prompt",
    "STORE [OPTION]...",
    "End a query with a semicolon. :help lists the shell's own commands.\n\n" SCRIPT_HELP "\n"
    "Example:\n"
    "  graphkiln shell graph.gk\n",
    .run = run,
    .formats = result_formats};
