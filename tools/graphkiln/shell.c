/* The shell command reads queries and its own commands, a line at a time. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "complete_query.h"
#include "line_editor.h"
#include "script.h"
#include "show.h"
#include "signals.h"

#define BLANKS " \t\r\n"

typedef struct {
    gk_store *store;
    gk_reader *reader;
    script_options options;
    parameter_set parameters;
    line_editor *editor; /* NULL unless there is a terminal */
    char *output;        /* the file for the next query, or NULL */
    bool replaces;
    char *text; /* the lines of the query so far */
    size_t size;
    size_t lines; /* that have been read, and those of them before the text */
    size_t first_line;
    bool has_ended;
} shell;

static script_options current_options(const shell *sh) {
    script_options options = sh->options;
    options.query.parameters = sh->parameters.items;
    options.query.parameter_count = sh->parameters.count;
    return options;
}

/* A file is for one query, and stays chosen until that has succeeded. */
static gk_status run_text(shell *sh, const char *text, size_t size, const gk_error_place *origin,
                          gk_error *error) {
    script_options options = current_options(sh);
    options.query.origin = origin;
    options.result.path = sh->output;
    options.result.force = sh->replaces;
    options.has_format = false;
    script_settle_format(&options);
    if (!sh->output && is_binary(options.result.format))
        return set_error(error, GK_INVALID, "this format needs a file; name one with :output");
    gk_status status = script_run(sh->reader, text, size, &options, error);
    if (status || !sh->output) return status == GK_DONE ? GK_OK : status;
    fputs("wrote ", stderr), show_text(stderr, sh->output), fputc('\n', stderr);
    free(sh->output);
    sh->output = NULL;
    return GK_OK;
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
    return find_result_format(rest, &sh->options.result.format)
               ? GK_OK
               : set_error(error, GK_INVALID,
                           "the formats are table, csv, jsonl, parquet and arrow");
}

static gk_status do_output(shell *sh, char *rest, gk_error *error) {
    static const char force[] = "--force ";
    bool replaces = strncmp(rest, force, strlen(force)) == 0;
    script_options options = {.result.path = rest + (replaces ? strlen(force) : 0)};
    if (!script_settle_format(&options))
        return set_error(error, GK_INVALID,
                         "end the name with .csv, .jsonl, .parquet, .arrow or .txt");
    free(sh->output);
    sh->output = *rest ? check_alloc(strdup(options.result.path)) : NULL;
    sh->replaces = replaces;
    return GK_OK;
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

static gk_status do_source(shell *sh, char *rest, gk_error *error) {
    char *text = NULL;
    size_t size = 0;
    gk_status status = *rest && strcmp(rest, "-") != 0
                           ? script_read(rest, &text, &size, error)
                           : set_error(error, GK_INVALID, ":source needs a file");
    if (!status) status = run_text(sh, text, size, NULL, error);
    free(text);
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
    {{"source", "read"}, do_source, "FILE", "run the queries in a file"},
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

/* Returns where the name of a command starts, or NULL if the line has none. */
static const char *command_in(const char *line) {
    line += strspn(line, BLANKS);
    if (*line == ':' || *line == '.') return line + 1;
    bool is_bare = !strncasecmp(line, "exit", 4) || !strncasecmp(line, "quit", 4) ||
                   !strncasecmp(line, "help", 4);
    return is_bare && !line[4 + strspn(line + 4, BLANKS ";")] ? line : NULL;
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

static const char *complete_line(void *context, const char *line, string_list *words) {
    const shell *sh = context;
    const char *name = sh->size ? NULL : command_in(line);
    for (size_t i = 0; name && i < ACTIONS; i++)
        if (strncmp(actions[i].names[0], name, strlen(name)) == 0)
            string_list_add(words, actions[i].names[0], SIZE_MAX);
    if (name) return name;
    char *text;
    if (asprintf(&text, "%.*s%s", (int)sh->size, sh->size ? sh->text : "", line) < 0)
        check_alloc(NULL);
    const char *word = complete_query(sh->reader, &sh->parameters, text, words);
    const char *start = word && word >= text + sh->size ? line + (word - (text + sh->size)) : NULL;
    if (!start) string_list_release(words);
    free(text);
    return start;
}

/* Adds a line to the text, and returns it. Returns NULL at the end, or after a signal. */
static char *read_line(shell *sh) {
    char *piped = NULL;
    size_t room;
    const char *line =
        sh->editor ? line_editor_read(sh->editor, sh->size ? "      ...> " : "graphkiln> ") : NULL;
    ssize_t size = sh->editor ? (line ? (ssize_t)strlen(line) : -1) : getline(&piped, &room, stdin);
    if (!sh->size) sh->first_line = sh->lines;
    if (size > 0) {
        sh->text = check_alloc(realloc(sh->text, sh->size + (size_t)size + 1));
        memcpy(sh->text + sh->size, sh->editor ? line : piped, (size_t)size + 1);
        sh->size += (size_t)size;
        sh->lines++;
    }
    free(piped);
    return size > 0 ? sh->text + sh->size - size : NULL;
}

/* Reads up to the end of a command or a query. Returns false if there is none to run. Only a line
 * with a semicolon or the end of a comment can finish what is open. */
static bool read_entry(shell *sh) {
    for (const char *line; (line = read_line(sh));) {
        if (sh->size > LONGEST_TEXT || (line == sh->text && command_in(line))) return true;
        if ((line == sh->text || strchr(line, ';') || strstr(line, "*/")) &&
            !gk_query_is_unfinished(sh->text, sh->size))
            return true;
    }
    sh->has_ended = !signals_caught();
    return !sh->editor && sh->size;
}

static gk_status run_entry(shell *sh, gk_error *error) {
    gk_error_place origin = {.file = "stdin", .line = sh->first_line + 1, .column = 1};
    while (sh->size && strchr(BLANKS, sh->text[sh->size - 1]) && sh->text[sh->size - 1])
        sh->text[--sh->size] = 0;
    if (sh->editor && sh->size) line_editor_remember(sh->editor, sh->text);
    char *name = (char *)command_in(sh->text);
    return name ? run_command(sh, name, error)
                : run_text(sh, sh->text, sh->size, sh->editor ? NULL : &origin, error);
}

/* Without a terminal, the first failure ends it. */
static gk_status converse(shell *sh, gk_error *error) {
    for (; !sh->has_ended; sh->size = 0) {
        gk_status status = GK_OK;
        if (read_entry(sh)) {
            if (sh->output) signals_catch();
            status = run_entry(sh, error);
        }
        if (sh->editor && signals_forget_interrupt() && status) fputc('\n', stderr);
        signals_raise_caught();
        if (!sh->editor) signals_release();
        if (status && !sh->editor) return status;
        if (status) finish_command(status, error);
        fflush(stdout);
    }
    return GK_OK;
}

static void greet(shell *sh) {
    const gk_schema *schema = gk_store_schema(sh->store);
    sh->editor = line_editor_open(complete_line, sh);
    signals_catch();
    fprintf(stderr, "graphkiln %s. Vertices: %s, edges: %s. Type :help for help.\n", gk_version(),
            format_count(schema->vertices).text, format_count(schema->edges).text);
}

static int run(int argc, char **argv) {
    static const struct option options[] = {SCRIPT_OPTIONS, {0}};
    arguments args = {&shell_command, argc, argv, .options = options};
    gk_property given[argc];
    shell sh = {.options = script_defaults(given, ":")};
    gk_error error;
    for (int code; (code = next_option(&args)) != -1;)
        script_take_option(&shell_command, code, &sh.options);
    expect_operands(&args, 1, 1);
    gk_status status = gk_store_open(args.operands[0], &sh.store, &error);
    if (!status) status = gk_reader_open(sh.store, &sh.reader, &error);
    for (size_t i = 0; !status && i < sh.options.query.parameter_count; i++)
        status = parameters_put(&sh.parameters, sh.reader, &given[i], &error);
    if (!status && isatty(STDIN_FILENO)) greet(&sh);
    if (!status) status = converse(&sh, &error);
    line_editor_close(sh.editor);
    parameters_release(&sh.parameters);
    free(sh.text);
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
