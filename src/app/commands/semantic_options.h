#pragma once

#include "quadrat/commands/options.h"
#include "quadrat/semantic/wanted.h"

namespace quadrat::commands {

// The options of `search` that ask for a layout or for class shares.
void declare_wanted(Options& options, semantic::Wanted& wanted);

// From those options' values, and back. A saved search keeps them in this form.
semantic::Wanted wanted_from(const Json& arguments);
Json arguments_of(const semantic::Wanted& wanted);

void declare_encoding(Options& options, std::string& encoding);

}  // namespace quadrat::commands
