#include <chrono>

#include "base/text.h"
#include "bindings.h"
#include "quadrat/base/error.h"
#include "quadrat/base/version.h"
#include "quadrat/commands/command.h"

namespace nb = nanobind;

namespace quadrat::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* error_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const commands::NeedsConsent& error) {
    PyErr_Format(PyExc_ValueError, "%s; pass yes=True to go ahead", as_utf8(error.what()).c_str());
  } catch (const UsageError& error) {
    PyErr_SetString(PyExc_ValueError, as_utf8(error.what()).c_str());
  } catch (const Error& error) {
    PyErr_SetString(static_cast<PyObject*>(error_type), as_utf8(error.what()).c_str());
  }
}

}  // namespace

Monitor interruptible() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kInterval(50);
  return {.should_stop = [next = Clock::now() + kInterval, kInterval]() mutable {
    if (Clock::now() < next) return false;
    next = Clock::now() + kInterval;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();  // whatever the handler raised
    return false;
  }};
}

}  // namespace quadrat::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  PyObject* error_type = PyErr_NewException("quadrat.Error", PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::borrow(error_type);
  nb::register_exception_translator(quadrat::python::translate_error, error_type);
  module.attr("version") = std::string(quadrat::kVersion).c_str();
  quadrat::python::bind_collection(module);
  quadrat::python::bind_shards(module);
  quadrat::python::bind_vector_index(module);
}
