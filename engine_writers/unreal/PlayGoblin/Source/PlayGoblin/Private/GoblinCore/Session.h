#pragma once

#include <memory>
#include <string>

#include "Link.h"
#include "Wander.h"

namespace playgoblin {

/// One run. An adapter makes it, and calls tick between two frames, at a fixed step.
class Session {
public:
    Session(const Engine& engine, const Options& options) : game(engine, options) {
        if (hasEnded()) return;
        const Json pilot = findPilot();
        game.run.write("run_start", "", {}, describe(!pilot.isNull() ? "pilot" : options.has("tape") ? "tape" : "wander"));
        game.run.flush();
        std::unique_ptr<Tape> tape = options.has("tape") ? std::make_unique<Tape>(game, options.text("tape")) : nullptr;
        if (!pilot.isNull()) {
            source = std::make_unique<Link>(game, pilot, std::move(tape), options.number("tape-frames", 0));
        } else if (tape) {
            source = std::move(tape);
        } else {
            source = std::make_unique<Wander>(game);
        }
        engine.game.beginFrame(seedOf(0));
    }

    /// True from the start where the run folder has a log already, or cannot be written.
    bool hasEnded() const { return game.run.isClosed(); }
    Errors& errors() { return game.errors; }
    void logEvent(const std::string& type, const Json& data) { game.run.writeGameEvent(type, data); }

    /// On the game's thread, before an error: a level's first code runs before its load is known.
    void noticeScene() { game.noticeScene(); }

    void tick() {
        if (!hasEnded()) play();
        // The last picture arrives a frame or two after it was asked for.
        if (hasEnded() && (!game.engine.screen.isSaving() || ++framesWaited > 10)) finish(game.options.quits);
    }

    void onGameQuit() {
        game.end("quit");
        finish(false);
    }

private:
    void play() {
        game.run.frame += std::exchange(hasBegun, true) ? 1 : 0;
        game.meter.closeFrame();
        game.errors.closeFrame();
        game.keepPace();
        game.observe();
        if (!hasEnded()) source->tick();
        game.hands.pushSticks();
        // Undoes a game's own seeding, so that a tape meets the same dice.
        game.engine.game.beginFrame(seedOf(game.run.frame + 1));
        game.meter.handToGame();
    }

    void finish(bool quit) {
        if (!std::exchange(hasFinished, true)) game.engine.game.finish(quit);
    }

    int seedOf(int frame) const { return static_cast<int>((game.options.seed() * 1000003 + frame) % 2147483647); }

    /// Its port and token, or null where goblin is not wanted or not installed.
    Json findPilot() {
        const Options& options = game.options;
        if (options.has("port")) return Json::object({{"port", options.number("port", 0)}, {"token", options.text("token")}});
        if (options.has("tape") || options.has("wander")) return {};
        const std::string folders = game.engine.system.environment("PATH");
        const bool isWindows = folders.find(';') != folders.npos;
        for (const std::string& folder : split(folders, isWindows ? ';' : ':')) {
            const std::string program = folder + (isWindows ? "/goblin.exe" : "/goblin");
            std::error_code unreadable;
            if (!std::filesystem::is_regular_file(pathOf(program), unreadable)) continue;
            const std::string arguments = "pilot --seed " + std::to_string(options.seed()) + " --seconds " + Json::decimal(options.seconds());
            return JsonReader::read(game.engine.system.start(program, arguments));
        }
        return {};
    }

    Json describe(const std::string& kind) {
        const Options& options = game.options;
        Json start = Json::object({
            {"protocol", 2},
            {"engine", "unreal"},
            {"run_id", game.run.id()},
            {"writer_version", "0.3.0"},
            {"commit", options.text("commit")},
            {"seed", options.seed()},
            {"scene", game.engine.game.scene()},
            {"purpose", options.text("purpose", kind == "tape" ? "replay" : "explore")},
            {"source", kind},
            {"started_from", Json::object({{"name", options.text("start")}, {"scene", options.text("scene")}, {"args", options.gameArgs},
                                           {"tape", nameOf(pathOf(options.text("tape")).parent_path())}})},
            {"drawn", game.engine.screen.canDraw() ? "all" : "none"},
            {"fast_forward", true},
            {"fixed_fps", framesASecond},
            {"records", split(std::string("input text click frames prototype_look") + (game.engine.game.logsErrors() ? " error" : ""), ' ')},
        });
        const Json facts = game.engine.game.describe();
        for (const std::string& name : facts.keys()) start.set(name, facts[name]);
        return start;
    }

    Recorder game;
    std::unique_ptr<Source> source;
    bool hasBegun = false, hasFinished = false;
    int framesWaited = 0;
};

}  // namespace playgoblin
