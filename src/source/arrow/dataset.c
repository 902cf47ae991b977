#include "source/arrow/dataset.h"

#include <unistd.h>

#include "base/glob.h"
#include "base/string_set.h"
#include "base/text.h"
#include "source/arrow/file_source.h"
#include "value/parse.h"
#include "value/print.h"
#include "value/scan.h"

#define NULL_PARTITION "__HIVE_DEFAULT_PARTITION__"
#define FOLDER_MARKER "_$folder$" /* Hadoop's, on object stores */

static bool ends_with(const char *text, const char *end) {
    size_t size = strlen(text);
    return size >= strlen(end) && strcmp(text + size - strlen(end), end) == 0;
}

static bool has_columnar_name(const char *path) {
    return ends_with(path, ".parquet") || ends_with(path, ".arrow") || ends_with(path, ".feather");
}

static bool is_partition(gk_bytes name) {
    return memchr(name.data, '=', name.size) != NULL;
}

/* A name that starts with an underscore is hidden, unless it is a partition's folder, or a file
 * that a glob has matched and that is named like data. */
static bool is_hidden(const char *below_root, bool is_matched) {
    size_t size;
    for (const char *name = below_root; *name; name += size + (name[size] == '/')) {
        size = strcspn(name, "/");
        bool is_data = name[size] ? is_partition((gk_bytes){(const uint8_t *)name, size})
                                  : is_matched && has_columnar_name(name);
        if (*name == '_' && !is_data) return true;
    }
    return ends_with(below_root, FOLDER_MARKER);
}

static const char *with_slash(const char *folder, gk_arena *arena) {
    return ends_with(folder, "/") ? folder : gk_arena_format(arena, "%s/", folder);
}

/* `is_matched` is false for what was found inside a folder. */
static gk_status list_files(const char *path, size_t root, bool is_matched, gk_arena *arena,
                            gk_buf *files, gk_error *error) {
    bool is_folder = gk_is_folder(path);
    const char *whole = is_folder ? with_slash(path, arena) : path;
    if (!whole) return gk_fail_memory(error, NULL);
    if (is_hidden(whole + gk_min(root, strlen(whole)), is_matched)) return GK_OK;
    if (!is_folder) {
        gk_buf_add(files, &(gk_dataset_file){path, root}, sizeof(gk_dataset_file));
        return gk_buf_check(files, error);
    }
    gk_buf inside = {0};
    gk_status status = gk_glob(whole, "**/*", arena, &inside, error);
    for (size_t i = 0; !status && i < GK_LENGTH(char *, &inside); i++)
        status = list_files(GK_ITEMS(const char *, &inside)[i], root, false, arena, files, error);
    gk_buf_release(&inside);
    return status;
}

typedef enum { NO_BYTES, COLUMNAR, SOMETHING_ELSE } file_content;

static file_content content_of(const char *path) {
    gk_input input;
    gk_error ignored;
    if (gk_input_init(&input, path, &ignored) || gk_input_is_pipe(&input)) return SOMETHING_ELSE;
    return !input.size ? NO_BYTES : gk_input_is_columnar(&input) ? COLUMNAR : SOMETHING_ELSE;
}

/* The first file with any bytes decides. If that is a stray one, such as a README, the parts behind
 * it are known by their names, so that a glob of text files need not open them all. */
static gk_status find_content(const gk_dataset_file *files, size_t count, file_content *content,
                              gk_error *error) {
    size_t next = 0;
    for (*content = NO_BYTES; *content == NO_BYTES && next < count; next++)
        *content = content_of(files[next].path);
    for (size_t i = next; *content == SOMETHING_ELSE && i < count; i++) {
        if (!has_columnar_name(files[i].path) || content_of(files[i].path) != COLUMNAR) continue;
        gk_input stray;
        gk_status status = gk_input_init(&stray, files[next - 1].path, error);
        return status ? status : gk_input_fail_not_columnar(&stray, error);
    }
    return GK_OK;
}

/* A folder here is empty, for the current one, or ends in a slash. */
static bool has_entry(const char *folder, const char *name, gk_arena *arena) {
    const char *path = gk_arena_format(arena, "%s%s", folder, name);
    return path && access(path, F_OK) == 0;
}

static bool is_iceberg(const char *folder, gk_arena *arena) {
    gk_buf found = {0};
    gk_error ignored;
    if (has_entry(folder, "metadata/", arena))
        gk_glob(folder, "metadata/*.metadata.json*", arena, &found, &ignored);
    bool any = found.size > 0;
    gk_buf_release(&found);
    return any;
}

static gk_status check_no_table(const char *folder, gk_arena *arena, gk_error *error) {
    const char *format = has_entry(folder, "_delta_log", arena) ? "Delta Lake"
                         : has_entry(folder, ".hoodie", arena)  ? "Hudi"
                         : is_iceberg(folder, arena)            ? "Iceberg"
                                                                : NULL;
    if (!format) return GK_OK;
    return gk_fail(error, GK_INVALID,
                   "%s is a table of %s, whose files may hold rows that have been deleted or "
                   "replaced; write its current rows as plain Parquet, or list the files to read",
                   *folder ? folder : ".", format);
}

static gk_status check_finished(const char *folder, gk_arena *arena, gk_error *error) {
    if (!has_entry(folder, "_temporary", arena) || has_entry(folder, "_SUCCESS", arena))
        return GK_OK;
    return gk_fail(error, GK_BAD_DATA,
                   "%s has _temporary and no _SUCCESS, so the job that writes it has not "
                   "finished; wait for it, or run it again",
                   *folder ? folder : ".");
}

/* Returns the last name of the folder that is the first `size` bytes of a path, without its slash.
 */
static gk_bytes last_name(const char *path, size_t size) {
    size_t end = size ? size - 1 : 0;
    size_t start = end;
    while (start && path[start - 1] != '/')
        start--;
    return (gk_bytes){(const uint8_t *)path + start, end - start};
}

/* Returns the length of the highest folder that may be a file's table. That lies above the root if
 * the user has named one partition, or Iceberg's folder `data`. */
static size_t table_length(const gk_dataset_file *file) {
    size_t size = file->root + (file->root && file->path[file->root] == '/');
    for (;;) {
        gk_bytes name = last_name(file->path, size);
        if (!is_partition(name) && !gk_bytes_equal(name, gk_bytes_of("data"))) return size;
        size -= name.size + 1;
    }
}

/* Checks a file's folders from its table down, but not those that the last file has too. */
static gk_status check_folders(const gk_dataset_file *file, const char *last, gk_arena *arena,
                               gk_error *error) {
    gk_bytes path = gk_bytes_of(file->path);
    gk_status status = GK_OK;
    for (size_t size = table_length(file); !status && size <= path.size; size++) {
        if ((size && path.data[size - 1] != '/') || (last && strncmp(last, file->path, size) == 0))
            continue;
        const char *folder = gk_arena_text(arena, (gk_bytes){path.data, size});
        gk_bytes name = last_name(file->path, size);
        status = folder ? check_no_table(folder, arena, error) : gk_fail_memory(error, NULL);
        if (!status && size >= file->root) status = check_finished(folder, arena, error);
        if (!status && size > file->root + 1 && is_partition(name) && !gk_text_is_valid(name))
            status = gk_fail(error, GK_BAD_DATA,
                             "the name of the partition %s is not UTF-8; rename that folder",
                             gk_quote(name).text);
    }
    return status;
}

static gk_status fail_empty(const char *path, gk_arena *arena, gk_error *error) {
    gk_dataset_file folder = {with_slash(path, arena), strlen(path)};
    gk_status status =
        folder.path ? check_folders(&folder, NULL, arena, error) : gk_fail_memory(error, NULL);
    return status ? status
                  : gk_fail(error, GK_BAD_DATA,
                            "the folder %s has no data; check that whatever wrote it did not fail",
                            path);
}

gk_status gk_dataset_list(const char *const *paths, size_t count, size_t root, bool is_stated,
                          gk_arena *arena, gk_buf *files, gk_error *error) {
    size_t start = GK_LENGTH(gk_dataset_file, files);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = list_files(paths[i], root, true, arena, files, error);
    const gk_dataset_file *found = GK_ITEMS(gk_dataset_file, files) + start;
    size_t found_count = GK_LENGTH(gk_dataset_file, files) - start;
    file_content content = NO_BYTES;
    if (!status) status = find_content(found, found_count, &content, error);
    if (status) return status;
    if (content == NO_BYTES && count == 1 && root == strlen(*paths))
        return fail_empty(*paths, arena, error);
    if (!is_stated && content != COLUMNAR) found_count = 0;
    files->size = (start + found_count) * sizeof *found;
    for (size_t i = 0; !status && i < found_count; i++)
        status = check_folders(&found[i], i ? found[i - 1].path : NULL, arena, error);
    return status;
}

/* Decodes %2F and the like. Text that would not be UTF-8 stays as it is. */
static const char *unescape(gk_bytes text, gk_arena *arena) {
    uint8_t *decoded = gk_arena_alloc(arena, text.size + 1, 1);
    size_t size = 0;
    for (gk_cursor in = {.rest = text}; decoded && in.rest.size;) {
        int32_t byte = gk_take_byte(&in);
        int32_t code;
        decoded[size++] = (uint8_t)(byte == '%' && gk_scan_hex(&in.rest, 2, &code) ? code : byte);
    }
    return decoded && gk_text_is_valid((gk_bytes){decoded, size}) ? (char *)decoded
                                                                  : gk_arena_text(arena, text);
}

/* Sets an input's partitions, with strings as their values. The first `shared` bytes of its path
 * were written out and are the same for all the inputs, so folders there are columns only if
 * needed. */
static void find_partitions(gk_input *input, size_t shared, gk_arena *arena) {
    gk_buf found = {0};
    for (const char *name = input->path, *end; (end = strchr(name, '/')); name = end + 1) {
        const char *sign = memchr(name, '=', (size_t)(end - name));
        gk_bytes whole = {(const uint8_t *)name, (size_t)(end - name)};
        if (!sign || sign == name || !gk_text_is_valid(whole)) continue;
        const char *column = unescape((gk_bytes){whole.data, (size_t)(sign - name)}, arena);
        const char *value = unescape(gk_bytes_after(whole, (size_t)(sign + 1 - name)), arena);
        if (!column || !value) break;
        gk_partition partition = {column, gk_string(value), (size_t)(end - input->path) < shared};
        if (strcmp(value, NULL_PARTITION) == 0) partition.value.type = GK_NULL;
        gk_buf_add(&found, &partition, sizeof partition);
    }
    input->partitions = (void *)gk_arena_text(arena, gk_buf_bytes(&found));
    arena->failed |= found.failed;
    input->partition_count = arena->failed ? 0 : GK_LENGTH(gk_partition, &found);
    gk_buf_release(&found);
}

/* Returns the int or the date that is printed as that string, or else the string. */
static gk_value typed(gk_value text, gk_buf *scratch) {
    static const gk_type types[] = {GK_INT, GK_DATE};
    for (size_t i = 0; i < GK_COUNT(types); i++) {
        gk_value value;
        if (gk_parse_scalar(types[i], gk_value_text(&text), &(gk_parse_options){0}, &value) !=
            GK_PARSE_OK)
            continue;
        scratch->size = 0;
        gk_print_scalar(scratch, &value);
        if (gk_bytes_equal(gk_buf_bytes(scratch), gk_value_text(&text))) return value;
    }
    return text;
}

/* It goes through the inputs twice: to find each column's type, and to give that to the values. */
static bool infer_types(gk_input *const *inputs, size_t count) {
    gk_string_set columns;
    gk_buf types = {0};
    gk_buf scratch = {0};
    gk_string_set_init(&columns, NULL);
    for (size_t i = 0; i < 2 * count; i++) {
        for (size_t j = 0; !types.failed && j < inputs[i % count]->partition_count; j++) {
            gk_partition *partition = &inputs[i % count]->partitions[j];
            if (!partition->value.type) continue;
            gk_value value = typed(partition->value, &scratch);
            uint32_t number = gk_string_set_add(&columns, gk_bytes_of(partition->column));
            if (number == types.size) gk_buf_add_byte(&types, (uint8_t)value.type);
            if ((types.failed |= number >= types.size)) break;
            if (types.data[number] != value.type) types.data[number] = GK_STRING;
            if (i >= count && types.data[number] == value.type) partition->value = value;
        }
    }
    bool done = !types.failed && !scratch.failed;
    gk_string_set_release(&columns);
    gk_buf_release(&types);
    gk_buf_release(&scratch);
    return done;
}

bool gk_dataset_set_partitions(gk_input *const *inputs, size_t count, gk_arena *arena) {
    size_t shared = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        shared = gk_min(shared, strlen(inputs[i]->path));
        while (strncmp(inputs[i]->path, inputs[0]->path, shared) != 0)
            shared--;
    }
    while (count && shared && inputs[0]->path[shared - 1] != '/')
        shared--;
    for (size_t i = 0; i < count; i++)
        find_partitions(inputs[i], gk_min(shared, inputs[i]->root + 1), arena);
    return !arena->failed && infer_types(inputs, count);
}
