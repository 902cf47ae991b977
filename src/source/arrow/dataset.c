#include "source/arrow/dataset.h"

#include <unistd.h>

#include "base/glob.h"
#include "base/string_set.h"
#include "base/text.h"
#include "source/arrow/file_source.h"
#include "value/parse.h"
#include "value/print.h"

#define NULL_PARTITION "__HIVE_DEFAULT_PARTITION__"
#define FOLDER_MARKER "_$folder$" /* Hadoop's, on object stores */

/* A partition's column may start with an underscore. */
static bool is_hidden(const char *below_root) {
    size_t size = strlen(below_root);
    if (size >= strlen(FOLDER_MARKER) &&
        strcmp(below_root + size - strlen(FOLDER_MARKER), FOLDER_MARKER) == 0)
        return true;
    for (const char *name = below_root; *name; name += size + (name[size] == '/')) {
        size = strcspn(name, "/");
        if (*name == '_' && !(name[size] && memchr(name, '=', size))) return true;
    }
    return false;
}

static gk_status list_files(const char *path, size_t root, gk_arena *arena, gk_buf *files,
                            gk_error *error) {
    if (is_hidden(path + gk_min(root, strlen(path)))) return GK_OK;
    if (!gk_is_folder(path)) {
        gk_buf_add(files, &(gk_dataset_file){path, root}, sizeof(gk_dataset_file));
        return gk_buf_check(files, error);
    }
    const char *folder =
        gk_arena_format(arena, "%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/");
    gk_buf inside = {0};
    gk_status status =
        folder ? gk_glob(folder, "**/*", arena, &inside, error) : gk_fail_memory(error, NULL);
    for (size_t i = 0; !status && i < GK_LENGTH(char *, &inside); i++)
        status = list_files(GK_ITEMS(const char *, &inside)[i], root, arena, files, error);
    gk_buf_release(&inside);
    return status;
}

static bool starts_columnar(const gk_dataset_file *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gk_input input;
        gk_error ignored;
        if (gk_input_init(&input, files[i].path, &ignored) || gk_input_is_pipe(&input))
            return false;
        if (input.size) return gk_input_is_columnar(&input);
    }
    return false;
}

static bool has_entry(gk_bytes folder, const char *name, gk_arena *arena) {
    const char *path = gk_arena_format(arena, "%.*s%s", (int)folder.size, folder.data, name);
    return path && access(path, F_OK) == 0;
}

static gk_status check_folder(gk_bytes folder, gk_arena *arena, gk_error *error) {
    const char *format = has_entry(folder, "_delta_log", arena) ? "Delta Lake"
                         : has_entry(folder, ".hoodie", arena)  ? "Hudi"
                         : has_entry(folder, "data", arena) && has_entry(folder, "metadata/", arena)
                             ? "Iceberg"
                             : NULL;
    gk_quoted name = gk_quote(folder.size ? folder : gk_bytes_of("."));
    if (format)
        return gk_fail(
            error, GK_INVALID,
            "%s is a table of %s, whose files may hold rows that have been deleted or "
            "replaced; write its current rows as plain Parquet, or list the files to read",
            name.text, format);
    if (has_entry(folder, "_temporary", arena) && !has_entry(folder, "_SUCCESS", arena))
        return gk_fail(error, GK_BAD_DATA,
                       "%s has _temporary and no _SUCCESS, so the job that writes it has not "
                       "finished; wait for it, or run it again",
                       name.text);
    return GK_OK;
}

/* Checks the folders from the root down, but not those that the last file has too. */
static gk_status check_folders(const gk_dataset_file *file, const char *last, gk_arena *arena,
                               gk_error *error) {
    gk_bytes path = gk_bytes_of(file->path);
    gk_status status = GK_OK;
    for (size_t size = file->root; !status && size < path.size; size++)
        if ((size == 0 || path.data[size - 1] == '/') &&
            !(last && strncmp(last, file->path, size) == 0))
            status = check_folder((gk_bytes){path.data, size}, arena, error);
    return status;
}

gk_status gk_dataset_list(const char *const *paths, size_t count, size_t root, bool is_stated,
                          gk_arena *arena, gk_buf *files, gk_error *error) {
    size_t start = GK_LENGTH(gk_dataset_file, files);
    gk_status status = GK_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = list_files(paths[i], root, arena, files, error);
    const gk_dataset_file *found = GK_ITEMS(gk_dataset_file, files) + start;
    count = GK_LENGTH(gk_dataset_file, files) - start;
    if (!is_stated && !starts_columnar(found, count)) {
        files->size = start * sizeof *found;
        return GK_OK;
    }
    for (size_t i = 0; !status && i < count; i++)
        status = check_folders(&found[i], i ? found[i - 1].path : NULL, arena, error);
    return status;
}

static int hex_digit(uint8_t byte) {
    const char *digits = "0123456789abcdef";
    const char *found = byte > ' ' ? strchr(digits, byte | 0x20) : NULL;
    return found ? (int)(found - digits) : -1;
}

/* Decodes %2F and the like. Text that would not be UTF-8 stays as it is. */
static const char *unescape(gk_bytes text, gk_arena *arena) {
    uint8_t *decoded = gk_arena_alloc(arena, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; decoded && i < text.size; i++) {
        bool is_escape = text.data[i] == '%' && i + 2 < text.size &&
                         hex_digit(text.data[i + 1]) >= 0 && hex_digit(text.data[i + 2]) >= 0;
        decoded[size++] =
            is_escape ? (uint8_t)(hex_digit(text.data[i + 1]) << 4 | hex_digit(text.data[i + 2]))
                      : text.data[i];
        if (is_escape) i += 2;
    }
    return decoded && gk_text_is_valid((gk_bytes){decoded, size}) ? (char *)decoded
                                                                  : gk_arena_text(arena, text);
}

/* The values are strings for now. Folders that end before `shared` are not what sets the file
 * apart. */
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

/* The first round finds each column's type, and the second gives it to the values. */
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
