#include "output/export/id_table.h"

static gk_status add_offset(gk_id_table *table, gk_error *error) {
    uint64_t offset = table->bytes.size + table->bytes.pending.size;
    return gk_spill_file_add(&table->offsets, &offset, sizeof offset, error);
}

static gk_status add_text(void *target, size_t file, gk_bytes text, gk_error *error) {
    gk_id_table *table = target;
    (void)file;
    gk_status status = add_offset(table, error);
    return status ? status : gk_spill_file_add(&table->bytes, text.data, text.size, error);
}

gk_status gk_id_table_make(gk_id_table *table, const gk_exporter *exporter, const char *folder,
                           bool (*compile)(const void *, const gk_shape *, gk_template *),
                           const void *context) {
    gk_error *error = exporter->error;
    gk_line_pass pass = {.keys_only = true,
                         .compile = compile,
                         .context = context,
                         .write = add_text,
                         .target = table,
                         .singly = true};
    *table = (gk_id_table){.offsets.file = GK_TEMP_FILE_INIT, .bytes.file = GK_TEMP_FILE_INIT};
    gk_status status = gk_temp_file_open(&table->offsets.file, folder, error);
    if (!status) status = gk_temp_file_open(&table->bytes.file, folder, error);
    if (!status) status = gk_export_lines(exporter, &pass);
    if (!status) status = add_offset(table, error);
    if (!status) status = gk_spill_file_map(&table->offsets, error);
    if (!status) status = gk_spill_file_map(&table->bytes, error);
    table->texts = (gk_vertex_texts){(const void *)table->offsets.map.data, table->bytes.map.data};
    return gk_export_blame_output(exporter, status);
}

void gk_id_table_release(gk_id_table *table) {
    gk_spill_file_release(&table->offsets);
    gk_spill_file_release(&table->bytes);
}
