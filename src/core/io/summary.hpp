// What every engine's summary.json has in common.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "core/device/device.hpp"
#include "core/io/json.hpp"
#include "core/vec3.hpp"

namespace tercet {

/// A summary's first keys, followed by those of `body` and of the appendix.
inline Json summary_of(std::string_view engine, const Json& body, const Appendix& appendix) {
  Json summary{{"schema", 1}, {"version", TERCET_VERSION}, {"engine", engine}};
  summary.update(body);
  if (appendix) appendix(summary);
  return summary;
}

template <class T>
Json json_of(Vec3<T> v) {
  return {v.x, v.y, v.z};
}

inline Json json_of(const Device& device) {
  Json json{{"kind", device.gpu ? "gpu" : "cpu"}, {"name", device.name()}};
  if (!device.gpu) json["threads"] = device.threads;
  json["ranks"] = device.ranks.size();
  return json;
}

/// Bytes that are not UTF-8, which users' names may hold, become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tercet
