#include "source/stream/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

enum { BUFFER_SIZE = 16 * 1024 };

typedef struct {
    gk_stream stream;
    struct archive *archive;
    bool is_workbook; /* The zip has a member that only spreadsheets have. */
    gk_error failure; /* the error of the layer below, which libarchive cannot pass on */
    uint8_t buffer[BUFFER_SIZE];
} archive_layer;

static la_ssize_t read_below(struct archive *archive, void *context, const void **data) {
    (void)archive;
    archive_layer *layer = context;
    gk_stream *below = layer->stream.below;
    size_t got;
    *data = layer->buffer;
    return below->read(below, layer->buffer, BUFFER_SIZE, &got, &layer->failure) ? -1
                                                                                 : (la_ssize_t)got;
}

static la_int64_t seek_below(struct archive *archive, void *context, la_int64_t offset,
                             int whence) {
    (void)archive;
    gk_stream *below = ((archive_layer *)context)->stream.below;
    if (whence != SEEK_SET)
        offset += (la_int64_t)(whence == SEEK_CUR ? below->offset : below->input->size);
    if (offset < 0) return ARCHIVE_FATAL;
    below->offset = (uint64_t)offset;
    return offset;
}

static gk_status fail_archive(const archive_layer *layer, gk_error *error) {
    if (layer->failure.status) return (*error = layer->failure).status;
    if (archive_errno(layer->archive) == ENOMEM) return gk_fail_memory(error, NULL);
    return gk_stream_fail_damaged(&layer->stream, archive_error_string(layer->archive), error);
}

static void release_archive(gk_stream *stream) {
    archive_read_free(((archive_layer *)stream)->archive);
}

static gk_status start_archive(archive_layer *layer, gk_error *error) {
    release_archive(&layer->stream);
    layer->stream.below->offset = 0;
    struct archive *archive = layer->archive = archive_read_new();
    if (!archive) return gk_fail_memory(error, NULL);
    bool failed =
        archive_read_support_filter_lz4(archive) || archive_read_support_filter_bzip2(archive) ||
        archive_read_support_filter_xz(archive) ||
        archive_read_support_format_zip_seekable(archive) ||
        archive_read_support_format_raw(archive) || archive_read_support_format_empty(archive) ||
        archive_read_set_seek_callback(archive, seek_below) ||
        archive_read_open(archive, layer, NULL, read_below, NULL);
    return failed ? fail_archive(layer, error) : GK_OK;
}

/* Moves to the next member that is a regular file, and is not the macOS Finder's metadata. */
static gk_status next_member(archive_layer *layer, gk_error *error) {
    for (;;) {
        struct archive_entry *entry;
        int result = archive_read_next_header(layer->archive, &entry);
        if (result == ARCHIVE_EOF) return GK_DONE;
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return fail_archive(layer, error);
        const char *name = archive_entry_pathname(entry);
        layer->is_workbook |=
            name && (strncmp(name, "xl/", 3) == 0 || strcmp(name, "content.xml") == 0);
        bool metadata = name && (strstr(name, "__MACOSX/") || strstr(name, ".DS_Store"));
        if (archive_entry_filetype(entry) == AE_IFREG && !metadata) return GK_OK;
    }
}

static bool is_zip(const archive_layer *layer) {
    return archive_format(layer->archive) == ARCHIVE_FORMAT_ZIP;
}

/* libarchive's decompressors stop quietly at bytes that do not start another stream, so the rest of
 * the file is checked here. */
static gk_status read_archive(gk_stream *stream, uint8_t *to, size_t size, size_t *got,
                              gk_error *error) {
    archive_layer *layer = (archive_layer *)stream;
    bool empty = archive_format(layer->archive) == ARCHIVE_FORMAT_EMPTY;
    la_ssize_t count = empty ? 0 : archive_read_data(layer->archive, to, size);
    if (count < 0) return fail_archive(layer, error);
    *got = (size_t)count;
    if (count || is_zip(layer)) return GK_OK;
    stream->below->offset = (uint64_t)archive_filter_bytes(layer->archive, -1);
    return gk_stream_skip_padding(stream->below, error);
}

static gk_status open_only_member(archive_layer *layer, gk_error *error) {
    gk_status status;
    size_t count = 1;
    while (!(status = next_member(layer, error)))
        count++;
    if (status == GK_DONE && count > 1)
        return gk_fail(
            error, GK_BAD_DATA, "%s %s", layer->stream.input->name,
            layer->is_workbook
                ? "is a spreadsheet's workbook, such as .xlsx or .ods; save the sheet as CSV"
                : "holds several files; unpack it");
    if (status == GK_DONE) status = start_archive(layer, error);
    return status ? status : next_member(layer, error);
}

/* Tests for the magic numbers of all the formats that libarchive is to unpack. It ends the process
 * at some failures to allocate, so plain text is kept away from it. */
static bool may_be_packed(gk_bytes start) {
    static const char *const magics[] = {"\x04\x22\x4D\x18", "\x02\x21\x4C\x18", "BZh",
                                         "\xFD\x37zX", "PK"};
    bool found = false;
    for (size_t i = 0; i < GK_COUNT(magics); i++)
        found |= gk_bytes_start_with(start, gk_bytes_of(magics[i]));
    return found;
}

gk_status gk_stream_unpack(gk_stream **top, gk_error *error) {
    uint8_t first[4];
    size_t got;
    gk_status status = gk_stream_peek(*top, first, sizeof first, &got, error);
    if (status || !may_be_packed((gk_bytes){first, got})) return status;
    archive_layer *layer = gk_stream_push(top, sizeof *layer, read_archive, release_archive);
    if (!layer) return gk_fail_memory(error, (*top)->budget);
    layer->stream.decodes = true;
    status = start_archive(layer, error);
    if (!status) status = next_member(layer, error);
    if (status && status != GK_DONE) return status;
    if (is_zip(layer))
        return status ? gk_stream_fail_damaged(*top, "it holds no file", error)
                      : open_only_member(layer, error);
    if (archive_filter_count(layer->archive) > 1) return GK_OK;
    *top = layer->stream.below; /* There is nothing to unpack, so the layer is removed. */
    (*top)->offset = 0;
    layer->stream.below = NULL;
    gk_stream_close(&layer->stream);
    return GK_OK;
}
