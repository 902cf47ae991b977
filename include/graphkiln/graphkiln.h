/* All of libgraphkiln. docs/library.md is the guide, and each header the reference. */
#ifndef GRAPHKILN_H
#define GRAPHKILN_H

#include "graphkiln/arrow.h"
#include "graphkiln/builder.h"
#include "graphkiln/check.h"
#include "graphkiln/diff.h"
#include "graphkiln/export.h"
#include "graphkiln/json.h"
#include "graphkiln/mapping.h"
#include "graphkiln/query.h"
#include "graphkiln/reader.h"
#include "graphkiln/suggest.h"
#include "graphkiln/table.h"

#endif
