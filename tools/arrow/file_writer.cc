#include "file_writer.h"

#include <limits>

#include <arrow/c/bridge.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>

#include "attempt.h"

using arrow::Status;

namespace {

constexpr int64_t DICTIONARY_SIZE = 128 * 1024;

class output_stream final : public arrow::io::OutputStream {
  public:
    explicit output_stream(file_output to) : output(to) {
    }

    Status Write(const void *data, int64_t size) override {
        output.add(output.context, data, size_t(size));
        position += size;
        return Status::OK();
    }
    using arrow::io::OutputStream::Write;

    arrow::Result<int64_t> Tell() const override {
        return position;
    }

    Status Close() override {
        return Status::OK();
    }

    bool closed() const override {
        return false;
    }

    /* Counts bytes that are not written here. */
    void skip(int64_t size) {
        position += size;
    }

  private:
    file_output output;
    int64_t position = 0;
};

} // namespace

struct file_writer {
    std::shared_ptr<output_stream> stream;
    std::shared_ptr<arrow::Schema> schema{};
    std::shared_ptr<arrow::ipc::RecordBatchWriter> ipc{};
    std::unique_ptr<parquet::arrow::FileWriter> parquet{};
    int64_t start_of_group = 0;
};

namespace {

/* Ints, dates and times are packed as differences, which is both smaller and faster than hashing
 * them for a dictionary. Text tries a dictionary. A page index is left out, since it would lie
 * between the row group and the footer. */
Status open_parquet(file_writer *writer) {
    parquet::WriterProperties::Builder pages;
    pages.memory_pool(arrow::system_memory_pool())
        ->compression(parquet::Compression::SNAPPY)
        ->enable_page_checksum()
        ->disable_write_page_index()
        ->max_row_group_length(std::numeric_limits<int64_t>::max())
        ->dictionary_pagesize_limit(DICTIONARY_SIZE)
        ->disable_dictionary();
    auto arrays = parquet::ArrowWriterProperties::Builder().store_schema()->build();
    std::shared_ptr<parquet::SchemaDescriptor> leaves;
    ARROW_RETURN_NOT_OK(
        parquet::arrow::ToParquetSchema(writer->schema.get(), *pages.build(), *arrays, &leaves));
    /* Settings go by a path with dots, which a column with a dot in its name may share. */
    std::unordered_map<std::string, parquet::Type::type> types;
    for (int i = 0; i < leaves->num_columns(); i++) {
        parquet::Type::type type = leaves->Column(i)->physical_type();
        auto &known = types.emplace(leaves->Column(i)->path()->ToDotString(), type).first->second;
        if (known != type) known = parquet::Type::UNDEFINED;
    }
    for (const auto &[path, type] : types) {
        if (type == parquet::Type::BYTE_ARRAY) pages.enable_dictionary(path);
        if (type == parquet::Type::INT32 || type == parquet::Type::INT64)
            pages.encoding(path, parquet::Encoding::DELTA_BINARY_PACKED);
    }
    ARROW_ASSIGN_OR_RAISE(writer->parquet, parquet::arrow::FileWriter::Open(
                                               *writer->schema, arrow::system_memory_pool(),
                                               writer->stream, pages.build(), arrays));
    writer->start_of_group = *writer->stream->Tell();
    return Status::OK();
}

} // namespace

bool file_writer_open(gk_columnar_format format, ArrowSchema *schema, file_output output,
                      file_writer **opened, arrow_failure *failure) {
    *opened = nullptr;
    return attempt(failure, [&] {
        file_writer *writer = *opened = new file_writer{std::make_shared<output_stream>(output)};
        ARROW_ASSIGN_OR_RAISE(writer->schema, arrow::ImportSchema(schema));
        if (format == GK_PARQUET) return open_parquet(writer);
        return arrow::ipc::MakeFileWriter(writer->stream, writer->schema).Value(&writer->ipc);
    });
}

void file_writer_close(file_writer *writer) {
    delete writer;
}

bool file_writer_add(file_writer *writer, ArrowArray *given, arrow_failure *failure) {
    return attempt(failure, [&] {
        ARROW_ASSIGN_OR_RAISE(auto batch, arrow::ImportRecordBatch(given, writer->schema));
        return writer->ipc ? writer->ipc->WriteRecordBatch(*batch)
                           : writer->parquet->WriteRecordBatch(*batch);
    });
}

bool file_writer_finish(file_writer *writer, uint64_t shift, arrow_failure *failure) {
    return attempt(failure, [&] {
        if (writer->ipc) return writer->ipc->Close();
        if (*writer->stream->Tell() != writer->start_of_group)
            return Status::Invalid("Arrow has written a row group before its place was known");
        writer->stream->skip(int64_t(shift));
        return writer->parquet->Close();
    });
}

bool merge_footers(const parquet_footer *footers, size_t count, file_output output,
                   arrow_failure *failure) {
    return attempt(failure, [&] {
        std::shared_ptr<parquet::FileMetaData> all;
        for (const parquet_footer *footer = footers; footer < footers + count; footer++) {
            auto one = parquet::ReadMetaData(std::make_shared<arrow::io::BufferReader>(
                arrow::Buffer::Wrap(footer->data, footer->size)));
            if (all)
                all->AppendRowGroups(*one);
            else
                all = one;
        }
        output_stream stream(output);
        return all ? parquet::arrow::WriteFileMetaData(*all, &stream)
                   : Status::Invalid("there is no footer");
    });
}
