#include "transport/geant4/gdml_outline.hpp"

#include <fmt/format.h>

#include <G4UnitsTable.hh>
#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <utility>
#include <vector>
#include <xercesc/framework/LocalFileInputSource.hpp>
#include <xercesc/sax/Locator.hpp>
#include <xercesc/sax2/Attributes.hpp>
#include <xercesc/sax2/DefaultHandler.hpp>
#include <xercesc/sax2/SAX2XMLReader.hpp>
#include <xercesc/sax2/XMLReaderFactory.hpp>
#include <xercesc/util/SecurityManager.hpp>
#include <xercesc/util/TransService.hpp>

#include "core/errors.hpp"
#include "core/io/text.hpp"

namespace tercet::transport {
namespace {

std::string utf8(const XMLCh* text) {
  if (text == nullptr) return {};
  const xercesc::TranscodeToStr bytes(text, "UTF-8");
  return {bytes.str(), bytes.str() + bytes.length()};
}

/// A child without which Geant4 crashes, or silently makes the wrong thing.
struct Need {
  std::string_view parent, child, alternative, what;
};

constexpr std::array needs{
    Need{"gdml", "structure", "", "<structure>"},
    Need{"gdml", "setup", "", "<setup> to name the world"},
    Need{"setup", "world", "", "<world>"},
    Need{"material", "D", "Dref", "density: expected a <D>"},
    Need{"volume", "solidref", "", "solid: expected a <solidref>"},
    Need{"volume", "materialref", "", "material: expected a <materialref>"},
    Need{"physvol", "volumeref", "file", "<volumeref>"},
    Need{"replicavol", "volumeref", "", "<volumeref>"},
    Need{"replicavol", "replicate_along_axis", "", "<replicate_along_axis>"},
    Need{"divisionvol", "volumeref", "", "<volumeref>"},
    Need{"paramvol", "volumeref", "", "<volumeref>"},
};

using AttributeMap = std::map<std::string, std::string>;

/// The value of an attribute that is a plain number, and not an expression.
std::optional<double> literal(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == 0 ? std::optional(value) : std::nullopt;
}

void read_file(const std::filesystem::path& file, GdmlOutline::Findings& findings);

class Outliner final : public xercesc::DefaultHandler {
 public:
  Outliner(std::string file, GdmlOutline::Findings& findings)
      : file_(std::move(file)), findings_(&findings) {}

  void setDocumentLocator(const xercesc::Locator* const locator) override { locator_ = locator; }

  void startElement(const XMLCh* const /*uri*/, const XMLCh* const /*local*/,
                    const XMLCh* const tag, const xercesc::Attributes& attributes) override {
    if (open_.empty()) main_entity_ = utf8(locator_->getSystemId());
    Element element{.tag = utf8(tag), .where = here()};
    if (open_.empty() && element.tag != "gdml") {
      throw InputError(fmt::format("{}: found <{}>, expected <gdml>", here(), element.tag));
    }
    AttributeMap values;
    for (XMLSize_t i = 0; i < attributes.getLength(); ++i) {
      const std::string key = utf8(attributes.getQName(i));
      const std::string& value = values[key] = utf8(attributes.getValue(i));
      if (key == "lunit") check_unit(key, value, "Length", "mm, cm or m");
      if (key == "aunit") check_unit(key, value, "Angle", "deg or rad");
      if (element.tag != "gdml") remember(key, value);
    }
    undigested_ += '<' + element.tag;
    for (const auto& [key, value] : values)
      undigested_.append(1, ' ').append(key).append(1, '=') += value;
    element.name = values["name"];
    if (element.tag == "loop") check_loop(values);
    if (element.tag == "D") check_density(values["value"]);
    if (element.tag == "file") read_module(element.name);
    // A loop's body belongs to the element around the loop.
    for (Element& parent : std::views::reverse(open_)) {
      parent.children.insert(element.tag);
      if (parent.tag != "loop") break;
    }
    open_.push_back(std::move(element));
  }

  void endElement(const XMLCh* const /*uri*/, const XMLCh* const /*local*/,
                  const XMLCh* const /*tag*/) override {
    const auto& [tag, name, where, children] = open_.back();
    const bool in_module = findings_->being_read.size() > 1;
    for (const Need& need : needs) {
      if (in_module && need.child == "setup") continue;
      if (tag != need.parent || children.contains(need.child) ||
          children.contains(need.alternative))
        continue;
      const std::string subject =
          name.empty() ? "<" + tag + ">" : fmt::format("{} '{}'", tag, name);
      throw InputError(fmt::format("{}: {} has no {}", where, subject, need.what));
    }
    open_.pop_back();
    findings_->digest = digest(findings_->digest + std::exchange(undigested_, {}));
  }

  void characters(const XMLCh* const text, const XMLSize_t length) override {
    for (const XMLCh letter : std::span(text, length)) {
      if (letter > u' ') undigested_ += static_cast<char>(letter);
    }
  }

  void fatalError(const xercesc::SAXParseException& error) override {
    throw InputError(fmt::format("{}: not well-formed XML: {}",
                                 where(error.getSystemId(), error.getLineNumber()),
                                 utf8(error.getMessage())));
  }

 private:
  struct Element {
    std::string tag, name, where;
    std::set<std::string, std::less<>> children;
  };

  [[nodiscard]] bool in_main_file(const XMLCh* entity) const {
    return main_entity_.empty() || utf8(entity) == main_entity_;
  }
  [[nodiscard]] std::string where(const XMLCh* entity, XMLFileLoc line) const {
    return fmt::format("{}:{}", in_main_file(entity) ? file_ : utf8(entity), line);
  }
  [[nodiscard]] std::string here() const {
    return where(locator_->getSystemId(), locator_->getLineNumber());
  }

  void remember(const std::string& key, const std::string& value) {
    if (value.empty() || literal(value)) return;
    findings_->places.try_emplace(value, here());
    if (key == "name") findings_->places.try_emplace(value.substr(0, value.find("0x")), here());
  }

  /// Geant4 catches the other loops that never end.
  void check_loop(AttributeMap& values) const {
    const double step = values["step"].empty() ? 0 : literal(values["step"]).value_or(1);
    if (step >= 1 || (step < 0 && values["from"] != values["to"])) return;
    throw InputError(
        fmt::format("{}: this <loop> never ends; expected a step of 1 or more", here()));
  }

  void check_density(const std::string& value) const {
    const double density = value.empty() ? -1 : literal(value).value_or(1);
    if (density < 0)
      throw InputError(fmt::format("{}: found '{}', expected a density", here(), value));
    if (density == 0) findings_->warnings.push_back(here() + ": a density of 0 is taken as vacuum");
  }

  void read_module(const std::string& name) const {
    std::error_code ignored;
    if (!std::filesystem::exists(name, ignored)) {
      throw InputError(fmt::format(
          "{}: cannot find the module '{}', which Geant4 looks for from the current folder", here(),
          name));
    }
    const auto is_it = [&](const auto& file) {
      return std::filesystem::equivalent(file, name, ignored);
    };
    if (std::ranges::any_of(findings_->being_read, is_it)) {
      throw InputError(fmt::format("{}: the module '{}' includes itself", here(), name));
    }
    read_file(name, *findings_);
  }

  void check_unit(const std::string& key, const std::string& unit, const char* category,
                  const char* examples) const {
    if (G4UnitDefinition::IsUnitDefined(unit) && G4UnitDefinition::GetCategory(unit) == category)
      return;
    throw InputError(fmt::format("{}: unknown unit {}=\"{}\", expected one such as {}", here(), key,
                                 unit, examples));
  }

  std::string file_;
  std::string main_entity_;
  GdmlOutline::Findings* findings_;
  const xercesc::Locator* locator_ = nullptr;
  std::vector<Element> open_;
  std::string undigested_;
};

void check_readable(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::ifstream(file)) error.assign(errno, std::generic_category());
  if (error)
    throw InputError(fmt::format("{}: cannot open it: {}", file.string(), error.message()));
  if (!std::filesystem::is_regular_file(file, error)) {
    throw InputError(
        fmt::format("{}: expected a GDML file, found a folder or a pipe", file.string()));
  }
}

void read_file(const std::filesystem::path& file, GdmlOutline::Findings& findings) {
  check_readable(file);
  xercesc::XMLPlatformUtils::Initialize();
  const std::unique_ptr<xercesc::SAX2XMLReader> reader(
      xercesc::XMLReaderFactory::createXMLReader());
  reader->setFeature(xercesc::XMLUni::fgXercesSchema, false);
  reader->setFeature(xercesc::XMLUni::fgSAX2CoreValidation, false);
  xercesc::SecurityManager entity_limit;
  entity_limit.setEntityExpansionLimit(1'000'000);
  reader->setProperty(xercesc::XMLUni::fgXercesSecurityManager, &entity_limit);
  Outliner outliner(file.string(), findings);
  reader->setContentHandler(&outliner);
  reader->setErrorHandler(&outliner);
  findings.being_read.push_back(file);
  try {
    reader->parse(file.c_str());
  } catch (const xercesc::XMLException& error) {
    throw InputError(fmt::format("{}: {}", file.string(), utf8(error.getMessage())));
  }
  findings.being_read.pop_back();
}

}  // namespace

GdmlOutline::GdmlOutline(const std::filesystem::path& file) : file_(file.string()) {
  read_file(file, findings_);
}

std::string GdmlOutline::locate(const std::string& message) const {
  // Most messages quote a name. Geant4's others put it after "Solid: " or "expression: ".
  for (const auto& [opening, closing] : {std::pair{"'", "'"},
                                         {"expression: ", " ("},
                                         {"olid: ", "!"},
                                         {"olid: ", " "},
                                         {"olid ", " "}}) {
    const std::size_t at = message.find(opening);
    if (at == std::string::npos) continue;
    const std::string_view rest = std::string_view(message).substr(at + std::strlen(opening));
    const auto place = findings_.places.find(rest.substr(0, rest.find(closing)));
    if (place != findings_.places.end()) return fmt::format("{}: {}", place->second, message);
  }
  return fmt::format("{}: {}", file_, message);
}

}  // namespace tercet::transport
