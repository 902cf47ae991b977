/* The export formats. Each is a file of its own, and export.c lists them by gk_export_format. */
#ifndef GK_OUTPUT_EXPORT_FORMATS_H
#define GK_OUTPUT_EXPORT_FORMATS_H

#include "output/export/exporter.h"

gk_status gk_export_jsonl(gk_exporter *exporter);
gk_status gk_export_graphml(gk_exporter *exporter);
gk_status gk_export_neo4j(gk_exporter *exporter);
gk_status gk_export_neptune(gk_exporter *exporter);
gk_status gk_export_parquet(gk_exporter *exporter);

#endif
