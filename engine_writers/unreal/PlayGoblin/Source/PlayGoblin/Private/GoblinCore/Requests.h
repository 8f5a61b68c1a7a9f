#pragma once

#include <string>
#include <vector>

#include "Recorder.h"

namespace playgoblin {

/// Answers the pilot's questions. docs/PROTOCOL.md describes each.
class Requests {
public:
    static constexpr const char* supported = "step end hand_over bindings bodies follow rays faces screen contacts picture film show event";

    explicit Requests(Recorder& recorder) : game(recorder), engine(recorder.engine) {}

    Json state() {
        Json reply = Json::object({{"frame", game.run.frame.load()}, {"t", Json::raw(Json::decimal(game.run.t(), 7))},
                                   {"scene", engine.game.scene()}, {"loads", engine.game.loads()}, {"paused", engine.game.paused()},
                                   {"captured", engine.hands.mouseIsCaptured()}, {"focus", engine.screen.focus()}});
        if (game.player.body) reply.set("player", describe(game.player.body->pose, {{"grounded", game.player.grounded}}));
        const std::optional<Pose> camera = engine.world.camera();
        if (camera && camera->position.isInTheWorld()) reply.set("camera", describe(*camera, {}));
        return reply;
    }

    Json answer(const Json& request) {
        const std::string& name = request["do"].text();
        if (name == "bindings") return Json::object({{"bindings", actions()}});
        if (name == "bodies") return Json::object({{"bodies", bodies()}});
        if (name == "follow" && game.player.follow(request["path"].text(), request["gravity"].flag(), request["guessed"].flag())) {
            return Json::object({{"body", game.player.description}, {"state", state()}});
        }
        if (name == "rays" && game.player.body) return rays(request["rays"], request["from_inside"].flag());
        if (name == "faces") return Json::object({{"faces", faces(request["columns"])}});
        if (name == "screen") return screen();
        if (name == "contacts" && game.player.body) return Json::object({{"touching", game.player.touching()}});
        if (name == "picture") return Json::object({{"file", game.pictures.take()}});
        if (name == "film") {
            game.pictures.film();
        } else if (name == "show") {
            game.show();
        } else if (name == "event") {
            const Json pos = request["pos"].items().empty() ? Json() : request["pos"];
            game.run.write(request["type"].text(), request["detail"].text(), pos, Json::raw(request["data"].text()));
        } else {
            return Json::object({{"error", "an unknown request, or no such body"}});
        }
        return Json::object();
    }

private:
    static Json describe(const Pose& pose, std::initializer_list<std::pair<const char*, Json>> more) {
        Json fields = Json::object(more);
        fields.set("pos", toProtocol(pose.position));
        fields.set("heading", headingOf(pose.yawDegrees));
        return fields;
    }

    Json actions() {
        Bindings bindings;
        engine.hands.addBindings(bindings);
        Json listed = Json::list();
        for (const Bindings::Action& action : bindings.actions()) {
            listed.add(Json::object({{"action", action.name}, {"inputs", action.inputs}}));
        }
        return listed;
    }

    /// None under a menu that takes all input: a menu's level often has a pawn that nobody is meant to move.
    Json bodies() {
        const std::optional<Pawn> pawn = engine.world.pawn();
        if (!pawn || !pawn->pose.position.isInTheWorld() || !engine.hands.takesKeys()) return Json::list();
        const Json hints = split(pawn->grounded ? "solid reads_input character" : "solid reads_input", ' ');
        return Json::list({describe(pawn->pose, {{"path", pawn->name}, {"space", "3d"}, {"hints", hints}})});
    }

    Json rays(const Json& numbers, bool fromInside) {
        Json distances = Json::list(), ups = Json::list(), moving = Json::list();
        for (size_t i = 0; i + 5 < numbers.items().size(); i += 6) {
            const std::optional<Trace> hit = game.player.cast(fromProtocol(numbers, i), fromProtocol(numbers, i + 3), fromInside);
            distances.add(!hit ? -1 : hit->startedInside ? 0 : toMetres(hit->distance));
            ups.add(hit && !hit->startedInside ? hit->up : 0);
            if (hit && hit->moves) moving.add(i / 6);
        }
        return Json::object({{"distance", distances}, {"up", ups}, {"moving", moving}});
    }

    Json faces(const Json& columns) {
        if (std::exchange(sceneryLoad, engine.game.loads()) != engine.game.loads()) scenery = engine.world.scenery();
        Json all = Json::list();
        for (const Json& column : columns.items()) {
            const double x = 100 * column.items().at(0).number(), y = 100 * column.items().at(1).number();
            Json found = Json::list();
            for (const Piece& drawn : scenery) {
                if (drawn.isSlab && drawn.min.x <= x && x <= drawn.max.x && drawn.min.y <= y && y <= drawn.max.y) {
                    found.add(Json::list({toMetres(drawn.max.z), drawn.shape, drawn.paint, Json()}));
                }
            }
            all.add(found);
        }
        return all;
    }

    Json screen() {
        Json buttons = Json::list(), texts = Json::list();
        for (const Button& b : game.options.has("no-menus") ? std::vector<Button>() : engine.screen.buttons()) {
            const auto [x, y] = game.clicks.clearPoint(b);
            const Json point = Json::list({x, y});
            buttons.add(Json::object({{"path", b.path}, {"label", b.label}, {"point", point}, {"toggle", b.toggle}}));
        }
        for (const Named& shown : engine.screen.texts()) texts.add(shown.text);
        return Json::object({{"size", engine.screen.size()}, {"buttons", buttons}, {"texts", texts}, {"aimed_at", game.clicks.aimedAt()}});
    }

    Recorder& game;
    const Engine engine;
    std::vector<Piece> scenery;
    int sceneryLoad = -1;
};

}  // namespace playgoblin
