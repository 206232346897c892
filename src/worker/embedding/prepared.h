#pragma once

// What is worked out from a model's files once, and kept in `.prepared` among the downloads.
// Anything there may be deleted at any time.

#include <filesystem>
#include <functional>
#include <string>

#include "quadrat/base/image.h"
#include "worker/embedding/splits.h"
#include "worker/embedding/tensor.h"

namespace quadrat::embedding {

// What `make` returns, mapped from the file `name` if an earlier call left that whole. So `name`
// must differ whenever the result would. Works, more slowly, where nothing can be written.
SharedBytes prepared(const std::filesystem::path& name, const std::function<Bytes()>& make);

// The file's content_hash. It is read only if it has been written since it was last hashed.
std::string remembered_hash(const std::filesystem::path& path);

// None unless the file is a kPictureTower. Throws Error if that is damaged.
std::optional<Split> split_of(const std::filesystem::path& network);

// The remembered_hash of a network's file and of the weights that it keeps in files beside it. A
// picture tower has the hash of its whole checkpoint.
std::string network_hash(const std::filesystem::path& network);

}  // namespace quadrat::embedding
