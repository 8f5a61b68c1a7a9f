#pragma once

#include <atomic>
#include <fstream>
#include <mutex>
#include <optional>
#include <string>

#include "Files.h"
#include "Space.h"

namespace playgoblin {

inline constexpr int framesASecond = 60;

/// Writes events.jsonl and run.json. Any thread may write.
class RunLog {
public:
    const std::string folder;
    std::atomic<int> frame = 0;

    /// It stays closed where there is a log already, which is never overwritten.
    explicit RunLog(const std::string& runFolder) : folder(runFolder) {
        makeFolder(folder);
        std::error_code unreadable;
        const std::filesystem::path path = pathOf(folder + "/events.jsonl");
        if (!std::filesystem::exists(path, unreadable)) file.open(path, std::ios::binary);
    }

    double t() const { return static_cast<double>(frame) / framesASecond; }
    bool isClosed() const { return !file.is_open(); }
    std::string id() const { return nameOf(pathOf(folder + "/.").parent_path()); }

    void setPlace(const std::optional<Vec>& position) {
        const std::lock_guard guard(lock);
        place = position ? toProtocol(*position) : Json();
    }

    void write(const std::string& type, const std::string& detail = "", const Json& pos = {}, const Json& data = {}) {
        const std::lock_guard guard(lock);
        if (isClosed()) return;
        Json line = Json::object({{"seq", ++seq}, {"t", Json::raw(Json::decimal(t(), 3))}, {"type", type}});
        if (!detail.empty()) line.set("detail", shortened(detail));
        if (!pos.isNull()) line.set("pos", pos);
        if (!data.isNull()) line.set("data", data);
        file << line.write() << '\n';
    }

    void writeAtPlayer(const std::string& type, const std::string& detail, const Json& data) {
        const std::lock_guard guard(lock);
        write(type, detail, place, data);
    }

    void writeGameEvent(const std::string& type, const Json& data) {
        static const std::vector<std::string> reserved = split(
            "run_start run_end process_exit replay timing scene_change player_found player_lost pos input contact "
            "frames frame_work frame_summary picture error text click prototype_look probe controls escape ground "
            "stuck trapped out_of_world dead_input dead_button fps_drop setup_error missing_asset "
            "call_blocked code_reached code_counted input_trial kept_off screen_read "
            "variables_changed rule_trigger rule_neared", ' ');
        writeAtPlayer(holds(reserved, type) ? "game_" + type : type, "", data);
    }

    void flush() {
        const std::lock_guard guard(lock);
        if (!isClosed()) file.flush();
    }

    void close(const std::string& reason) {
        const std::lock_guard guard(lock);
        write("run_end", reason, {}, Json::object({{"frame", frame.load()}}));
        file.close();
        std::ofstream(pathOf(folder + "/run.json"), std::ios::binary)
            << Json::object({{"run_id", id()}, {"end_reason", reason}, {"game_seconds", t()}}).write() << '\n';
    }

private:
    /// Never in the middle of a character.
    static std::string shortened(const std::string& text) {
        size_t length = std::min<size_t>(text.size(), 4000);
        while (length > 0 && (text[length] & 0xC0) == 0x80) --length;
        return text.substr(0, length);
    }

    std::ofstream file;
    std::recursive_mutex lock;
    Json place;
    int seq = 0;
};

}  // namespace playgoblin
