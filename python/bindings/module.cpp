#include <new>

#include "bindings.hpp"
#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "transport/geant4/session.hpp"

namespace tercet::python {
namespace {

void raise(const char* kind, const std::exception& error) {
  const nb::object type = nb::module_::import_("tercet.errors").attr(kind);
  PyErr_SetObject(type.ptr(), text_of(printable(error.what())).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    raise("RunError", error);
  }
}

bool has_geant4() {
#if TERCET_WITH_TRANSPORT
  return transport::Session::is_open();
#else
  return false;
#endif
}

void close_geant4() {
#if TERCET_WITH_TRANSPORT
  transport::Session::close();
#endif
}

}  // namespace
}  // namespace tercet::python

// NOLINTNEXTLINE: the macro's own code.
NB_MODULE(_engines, module) {
  using namespace tercet::python;
  // A domain of our own keeps the translator from other packages' exceptions.
  nb::register_exception_translator(translate);
  nb::set_leak_warnings(false);
  module.def("has_geant4", has_geant4);
  module.def("close_geant4", close_geant4, nb::call_guard<nb::gil_scoped_release>());
  bind_command(module);
#if TERCET_WITH_MD
  bind_calculator(module);
#endif
}
