// afxZodiacData and afxZodiacPlaneData as glows that lie flat.
#pragma once

#include "torque/import/cue.h"

void convert_zodiac(importer_t *importer, const cue_t *cue);
