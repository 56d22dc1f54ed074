#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <streambuf>
#include <string>
#include <vector>

class G4LogicalVolume;
class G4Region;
class G4RunManager;
class G4VModularPhysicsList;
class G4VPhysicalVolume;

namespace tercet::transport {

/// While one of these lives, what Geant4 and CLHEP print goes nowhere.
class Hush {
 public:
  Hush();
  Hush(const Hush&) = delete;
  Hush& operator=(const Hush&) = delete;
  ~Hush();

 private:
  std::streambuf* out_;
  std::streambuf* error_;
};

/// The Geant4 of this process: there can be only one run manager, so detectors take turns in it.
/// Its fatal errors are thrown as InputError, and its warnings are collected.
class Session {
 public:
  static Session& instance();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  static bool is_open();
  /// Geant4 keeps its state for each thread, and cleans up at exit on the main one. Any other
  /// thread that has used it has to call this before then.
  static void close();

  /// Replaces the detector, and returns the new world.
  G4VPhysicalVolume& read(const std::filesystem::path& file);
  void build_tables(double cut);

  /// Whether the file gave the auxiliary SensDet to a volume, or to the one that it reflects.
  [[nodiscard]] bool is_sensitive(G4LogicalVolume* volume) const;

  void warn(std::string message);
  /// The first few since the last call, and a count of the rest.
  std::vector<std::string> take_warnings();

  /// Whether Geant4 made a region, and not the file.
  static bool is_built_in(const G4Region& region);

 private:
  Session();
  ~Session();
  void discard_detector();

  G4RunManager* run_manager_ = nullptr;
  G4VModularPhysicsList* physics_ = nullptr;
  G4VPhysicalVolume* world_ = nullptr;
  bool has_read_ = false;  ///< even if it failed, which leaves solids that a later file would find
  std::set<const G4LogicalVolume*> sensitive_;
  std::vector<std::string> warnings_;
  std::size_t unshown_warnings_ = 0;
};

}  // namespace tercet::transport
