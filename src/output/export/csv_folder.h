/* Exports a store as a folder of CSV files, which all appear together.
 *
 * The store is read once to plan the tables and once to write them, however many they are. Only the
 * first few files stay open, and any other is opened for each write. The keys are read once more,
 * for the table of ids. Memory grows with the number of files and columns, and not with that of
 * rows. */
#ifndef GK_OUTPUT_EXPORT_CSV_FOLDER_H
#define GK_OUTPUT_EXPORT_CSV_FOLDER_H

#include "output/export/csv_tables.h"

/* Runs the whole export. The format's functions find `state` in their gk_csv_tables. */
gk_status gk_export_csv_folder(gk_exporter *exporter, const gk_csv_format *format, void *state);

#endif
