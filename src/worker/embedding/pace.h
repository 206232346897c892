#pragma once

namespace quadrat::embedding {

// The seconds that one core of this machine takes over a picture in a transformer of the base size,
// such as SigLIP's. It needs no model: it times one layer on made-up weights. This is
// processor time, which other work on the machine does not lengthen.
double time_base_transformer();

}  // namespace quadrat::embedding
