#include "source/stream/binary_formats.h"

#define UNPACK "unpack it first"
#define THROUGH(command) "write its rows as CSV, as with options.commands 'SOURCE=" command "'"
#define AS_IT_IS                                                                                   \
    "decompress it if it is compressed, and give it a source that has no text files and no format"

static const struct {
    size_t offset;
    const char *magic;
    const char *format;
    const char *remedy;
} formats[] = {
    {257, "ustar", "a tar archive",
     UNPACK ", or use options.commands 'SOURCE=tar -xOf FILE MEMBER'"},
    {0, "7z\xBC\xAF", "a 7-Zip archive", UNPACK},
    {0, "Rar!\x1A", "a RAR archive", UNPACK},
    {0, "\x1F\x9D", "a .Z file", UNPACK},
    {0, "LZIP\x01", "an lzip file", UNPACK},
    {4, "sNaPpY", "a Snappy file", UNPACK},
    {0, "\x1F\x8B", "compressed twice", UNPACK},
    {0, "PK\x03\x04", "compressed twice", UNPACK},
    {0, "\xD0\xCF\x11\xE0", "an Excel workbook", "save the sheet as CSV"},
    {0, "PAR1", "a Parquet file", AS_IT_IS},
    {0, "ARROW1", "an Arrow file", AS_IT_IS},
    {0, "Obj\x01", "an Avro file", "write its rows as JSON lines"},
    {0, "ORC", "an ORC file", "write its rows as CSV"},
    {0, "SQLite format 3", "a SQLite database",
     THROUGH("sqlite3 -csv -header FILE \"select ...\"")},
    {8, "DUCK", "a DuckDB database", THROUGH("duckdb -csv FILE \"select ...\"")},
    {0, "PGDMP", "a PostgreSQL dump", "restore it, and read its tables with psql --csv"},
    {16, "\xDE\xC0\xEF\xBE", "a store", "use options.bases, or a source with store and query"},
};

/* Text may start with the same letters as a magic number. So a file counts as binary only if it
 * also has a NUL, or a byte that UTF-8 never uses. */
gk_status gk_reject_binary_format(const char *name, gk_bytes start, gk_error *error) {
    bool binary = false;
    for (size_t i = 0; i < start.size; i++)
        binary |= start.data[i] == 0 || start.data[i] >= 0xF8;
    for (size_t i = 0; binary && i < GK_COUNT(formats); i++)
        if (start.size > formats[i].offset &&
            gk_bytes_start_with(gk_bytes_after(start, formats[i].offset),
                                gk_bytes_of(formats[i].magic)))
            return gk_fail(error, GK_BAD_DATA, "%s is %s; %s", name, formats[i].format,
                           formats[i].remedy);
    return GK_OK;
}
