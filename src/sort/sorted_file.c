#include "sort/sorted_file.h"

#include "sort/sorted_scan.h"

static gk_status list_records(void *context, unsigned worker, const gk_record_group *group,
                              gk_buf *output, gk_error *error) {
    (void)context;
    (void)worker;
    for (size_t i = 0; i < group->count; i++) {
        uint64_t word[1 + GK_SLACK / sizeof(uint64_t)];
        if (group->words)
            *word = group->words[i];
        else
            gk_prefetch_ahead(&group->records[i]);
        gk_record record = group->words ? gk_record_of_word(word) : group->records[i];
        uint8_t *at = gk_buf_room(output, (size_t)2 * GK_VARINT_MAX + gk_record_size(&record));
        if (!at) break;
        at = gk_record_store_sizes(at, record.key_size, record.value_size);
        gk_buf_end_at(output, gk_copy_padded(at, (gk_bytes){record.data, gk_record_size(&record)}));
    }
    return gk_buf_check(output, error);
}

static gk_status append(void *context, gk_bytes records, gk_error *error) {
    gk_spill_file *file = context;
    file->size += records.size;
    return gk_temp_file_write(&file->file, records, file->size - records.size, error);
}

gk_status gk_sorted_file_write(gk_sorter *sorter, gk_spill_file *file, gk_error *error) {
    gk_scan_options options = {list_records, NULL, append, file, .takes_words = true};
    *file = (gk_spill_file){.file = GK_TEMP_FILE_INIT};
    gk_status status = gk_temp_file_open(&file->file, sorter->workspace->temp_dir, error);
    if (!status) status = gk_sorted_scan(sorter, &options, error);
    return status ? status : gk_spill_file_map(file, error);
}
