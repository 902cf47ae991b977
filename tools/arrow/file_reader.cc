#include "file_reader.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include <arrow/array.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include "attempt.h"

using arrow::Status;

namespace {

constexpr int64_t FIRST_BATCH_ROWS = 16;
constexpr int64_t MOST_BATCH_ROWS = 16384;
constexpr int64_t LEAST_COLUMN_SIZE = 8 * 1024; /* Each column of a batch has a fixed cost. */
constexpr int64_t READ_SIZE = 64 * 1024;
constexpr char END_OF_STREAM[] = "\xFF\xFF\xFF\xFF\0\0\0";

/* A Parquet file, as read with one unit for INT96. The library makes that one 64-bit number, which
 * cannot have both its range and its nanoseconds. So such columns are read twice, and
 * parquet_types.c joins the two. */
struct parquet_view {
    std::unique_ptr<parquet::arrow::FileReader> file;
    std::unique_ptr<arrow::RecordBatchReader> batches;
};

} // namespace

struct file_reader {
    arrow::CappedMemoryPool pool;
    int64_t memory;
    gk_columnar_format format;
    std::shared_ptr<arrow::io::ReadableFile> file{};
    std::vector<int> columns{};

    std::shared_ptr<parquet::FileMetaData> footer{};
    parquet_view in_micros{};
    parquet_view in_nanos{};
    int64_t batch_size = 0;
    int group = 0;
    int64_t next_rows = 0;             /* for the next batch of the row group */
    int64_t most_rows = 0;             /* for any of its batches */
    std::vector<int64_t> given_rows{}; /* of each of its batches so far */

    std::shared_ptr<arrow::Buffer> mapped{};
    std::shared_ptr<arrow::io::BufferReader> bytes{};
    std::shared_ptr<arrow::ipc::RecordBatchFileReader> ipc_file{};
    std::shared_ptr<arrow::RecordBatchReader> ipc_stream{};
    int64_t ipc_rows = -1;
    int next_batch = 0;
};

namespace {

Status open_parquet(file_reader *reader, arrow::TimeUnit::type int96_unit, parquet_view *view) {
    parquet::ReaderProperties pages(&reader->pool);
    pages.set_page_checksum_verification(true);
    pages.enable_buffered_stream();
    pages.set_buffer_size(READ_SIZE);
    parquet::ArrowReaderProperties arrays(false);
    arrays.set_pre_buffer(false);
    arrays.set_arrow_extensions_enabled(true);
    arrays.set_coerce_int96_timestamp_unit(int96_unit);
    parquet::arrow::FileReaderBuilder builder;
    ARROW_RETURN_NOT_OK(builder.Open(reader->file, pages, reader->footer));
    reader->footer = builder.raw_reader()->metadata();
    return builder.memory_pool(&reader->pool)->properties(arrays)->Build(&view->file);
}

Status open_ipc(file_reader *reader) {
    auto options = arrow::ipc::IpcReadOptions::Defaults();
    options.memory_pool = &reader->pool;
    options.use_threads = false;
    options.included_fields = reader->columns;
    reader->bytes = std::make_shared<arrow::io::BufferReader>(reader->mapped);
    reader->next_batch = 0;
    if (reader->format == GK_IPC_FILE)
        return arrow::ipc::RecordBatchFileReader::Open(reader->bytes, options)
            .Value(&reader->ipc_file);
    return arrow::ipc::RecordBatchStreamReader::Open(reader->bytes, options)
        .Value(&reader->ipc_stream);
}

Status open_file(file_reader *reader, int fd, uint64_t size, ArrowSchema *exported) {
    std::shared_ptr<arrow::Schema> schema;
    ARROW_ASSIGN_OR_RAISE(reader->file, arrow::io::ReadableFile::Open(fd, &reader->pool));
    if (reader->format == GK_PARQUET) {
        ARROW_RETURN_NOT_OK(open_parquet(reader, arrow::TimeUnit::MICRO, &reader->in_micros));
        ARROW_RETURN_NOT_OK(reader->in_micros.file->GetSchema(&schema));
        return arrow::ExportSchema(*schema, exported);
    }
    void *map = mmap(nullptr, size, PROT_READ, MAP_SHARED, fd, 0);
    if (map == MAP_FAILED) return Status::OutOfMemory("");
    reader->mapped = arrow::Buffer::Wrap(static_cast<const uint8_t *>(map), size);
    ARROW_RETURN_NOT_OK(open_ipc(reader));
    if (reader->ipc_file)
        ARROW_RETURN_NOT_OK(reader->ipc_file->CountRows().Value(&reader->ipc_rows));
    return arrow::ExportSchema(
        reader->ipc_file ? *reader->ipc_file->schema() : *reader->ipc_stream->schema(), exported);
}

void list_leaves(const parquet::arrow::SchemaField &field, std::vector<int> *leaves) {
    if (field.is_leaf()) leaves->push_back(field.column_index);
    for (const auto &child : field.children)
        list_leaves(child, leaves);
}

Status open_row_group(file_reader *reader) {
    std::vector<int> leaves;
    for (int column : reader->columns)
        list_leaves(reader->in_micros.file->manifest().schema_fields.at(size_t(column)), &leaves);
    bool has_int96 = std::any_of(leaves.begin(), leaves.end(), [&](int leaf) {
        return file_reader_leaf_kind(reader, size_t(leaf)) == LEAF_INT96;
    });
    if (has_int96 && !reader->in_nanos.file)
        ARROW_RETURN_NOT_OK(open_parquet(reader, arrow::TimeUnit::NANO, &reader->in_nanos));
    for (parquet_view *view : {&reader->in_micros, &reader->in_nanos}) {
        view->batches.reset();
        if (view == &reader->in_nanos && !has_int96) break;
        view->file->set_batch_size(MOST_BATCH_ROWS); /* Without columns, this is final. */
        ARROW_ASSIGN_OR_RAISE(view->batches,
                              view->file->GetRecordBatchReader({reader->group}, leaves));
    }
    return Status::OK();
}

Status start_row_group(file_reader *reader, int group) {
    reader->group = group;
    reader->next_rows = FIRST_BATCH_ROWS;
    reader->most_rows = MOST_BATCH_ROWS;
    reader->given_rows.clear();
    return open_row_group(reader);
}

/* Validation makes sure that the buffers are as large as their array says, which the C interface
 * cannot show. The caller checks the offsets and the text. */
Status export_batch(const std::shared_ptr<arrow::RecordBatch> &batch, ArrowArray *exported) {
    if (!batch) return Status::OK();
    ARROW_RETURN_NOT_OK(batch->Validate());
    return arrow::ExportRecordBatch(*batch, exported);
}

/* The same rows in both views. Either may be null. */
struct decoded_rows {
    std::shared_ptr<arrow::RecordBatch> in_micros;
    std::shared_ptr<arrow::RecordBatch> in_nanos;
};

Status decode(file_reader *reader, int64_t rows, decoded_rows *decoded) {
    *decoded = {};
    reader->in_micros.file->set_batch_size(rows);
    ARROW_RETURN_NOT_OK(reader->in_micros.batches->ReadNext(&decoded->in_micros));
    if (!decoded->in_micros || !reader->in_nanos.batches) return Status::OK();
    reader->in_nanos.file->set_batch_size(rows);
    return reader->in_nanos.batches->ReadNext(&decoded->in_nanos);
}

/* Takes back the batch that was decoded last. The library cannot seek, so it decodes the earlier
 * ones again. */
Status step_back(file_reader *reader, decoded_rows *decoded) {
    *decoded = {};
    ARROW_RETURN_NOT_OK(open_row_group(reader));
    for (int64_t rows : reader->given_rows)
        ARROW_RETURN_NOT_OK(decode(reader, rows, decoded));
    return Status::OK();
}

/* A file does not say how large its rows are once decoded, so batches start small and grow. If long
 * rows then follow short ones, a batch is too large. It is taken back, and the rest of the row
 * group comes in batches of a sixteenth as many rows. That can happen three times at most. */
Status next_of_row_group(file_reader *reader, ArrowArray *exported, ArrowArray *in_nanos) {
    decoded_rows decoded;
    int64_t rows = reader->next_rows;
    Status status = decode(reader, rows, &decoded);
    int64_t size = decoded.in_micros ? arrow::util::TotalBufferSize(*decoded.in_micros) : 0;
    bool is_too_large =
        status.IsOutOfMemory() || size > std::max(reader->memory / 16, 4 * reader->batch_size);
    if (is_too_large && rows > FIRST_BATCH_ROWS) {
        reader->next_rows = reader->most_rows = std::max(rows / 16, FIRST_BATCH_ROWS);
        ARROW_RETURN_NOT_OK(step_back(reader, &decoded));
        decoded = {};
        return next_of_row_group(reader, exported, in_nanos);
    }
    if (!status.ok() || !decoded.in_micros) {
        reader->in_micros.batches.reset();
        reader->in_nanos.batches.reset();
        return status;
    }
    reader->given_rows.push_back(rows);
    int64_t fitting = decoded.in_micros->num_rows() * reader->batch_size / (size + 1);
    reader->next_rows = std::clamp<int64_t>(std::min(fitting, 8 * rows), 1, reader->most_rows);
    ARROW_RETURN_NOT_OK(export_batch(decoded.in_nanos, in_nanos));
    return export_batch(decoded.in_micros, exported);
}

/* The library takes the end of the file for the end of a stream, and stops at the first of several.
 */
Status check_end_of_stream(const file_reader *reader) {
    int64_t size = reader->mapped->size();
    ARROW_ASSIGN_OR_RAISE(int64_t end, reader->bytes->Tell());
    if (end < size) return Status::Invalid("there are bytes behind the end of its stream");
    if (memcmp(reader->mapped->data() + size - sizeof END_OF_STREAM, END_OF_STREAM,
               sizeof END_OF_STREAM) != 0)
        return Status::Invalid("its stream has no end marker, so it may be cut off");
    return Status::OK();
}

Status next_of_ipc(file_reader *reader, ArrowArray *exported) {
    std::shared_ptr<arrow::RecordBatch> batch;
    if (reader->ipc_stream) {
        ARROW_ASSIGN_OR_RAISE(batch, reader->ipc_stream->Next());
        if (!batch) return check_end_of_stream(reader);
    } else if (reader->next_batch < reader->ipc_file->num_record_batches()) {
        ARROW_ASSIGN_OR_RAISE(batch, reader->ipc_file->ReadRecordBatch(reader->next_batch++));
    }
    /* To the library, a list without columns means all of them. */
    if (batch && reader->columns.empty())
        ARROW_RETURN_NOT_OK(batch->SelectColumns({}).Value(&batch));
    return export_batch(batch, exported);
}

} // namespace

bool file_reader_open(int fd, uint64_t size, gk_columnar_format format, size_t memory,
                      file_reader **reader, ArrowSchema *schema, arrow_failure *failure) {
    *reader = nullptr;
    return attempt(failure, [&] {
        *reader = new file_reader{
            {arrow::system_memory_pool(), int64_t(memory)}, int64_t(memory), format};
        return open_file(*reader, fd, size, schema);
    });
}

void file_reader_close(file_reader *reader) {
    std::shared_ptr<arrow::Buffer> mapped = reader ? reader->mapped : nullptr;
    delete reader;
    if (mapped) munmap(const_cast<uint8_t *>(mapped->data()), size_t(mapped->size()));
}

size_t file_reader_piece_count(const file_reader *reader) {
    return reader->footer ? size_t(reader->footer->num_row_groups()) : 1;
}

int64_t file_reader_piece_rows(const file_reader *reader, size_t piece) {
    return reader->footer ? reader->footer->RowGroup(int(piece))->num_rows() : reader->ipc_rows;
}

leaf_kind file_reader_leaf_kind(const file_reader *reader, size_t leaf) {
    if (!reader->footer || leaf >= size_t(reader->footer->num_columns())) return LEAF_PLAIN;
    const parquet::ColumnDescriptor *column = reader->footer->schema()->Column(int(leaf));
    if (column->physical_type() == parquet::Type::INT96) return LEAF_INT96;
    return column->logical_type()->is_enum()       ? LEAF_ENUM
           : column->logical_type()->is_interval() ? LEAF_INTERVAL
                                                   : LEAF_PLAIN;
}

size_t file_reader_memory(const file_reader *reader) {
    return reader ? size_t(reader->pool.bytes_allocated()) : 0;
}

bool file_reader_start(file_reader *reader, size_t piece, const int *columns, size_t count,
                       size_t size, arrow_failure *failure) {
    return attempt(failure, [&] {
        reader->columns.assign(columns, columns + count);
        reader->batch_size = std::max(int64_t(size), int64_t(count) * LEAST_COLUMN_SIZE);
        return reader->footer ? start_row_group(reader, int(piece)) : open_ipc(reader);
    });
}

bool file_reader_next(file_reader *reader, ArrowArray *batch, ArrowArray *in_nanos,
                      arrow_failure *failure) {
    return attempt(failure, [&] {
        return reader->footer ? next_of_row_group(reader, batch, in_nanos)
                              : next_of_ipc(reader, batch);
    });
}

void file_reader_forget_pages(const file_reader *reader) {
    if (reader->mapped)
        madvise(const_cast<uint8_t *>(reader->mapped->data()), size_t(reader->mapped->size()),
                MADV_DONTNEED);
}
