#pragma once

#include <string>
#include <vector>

#include "Words.h"

namespace playgoblin {

/// The game's bindings, from the engine's names into the protocol's.
class Bindings {
public:
    struct Action {
        std::string name;
        std::vector<std::string> inputs;
    };

    /// For an input of the protocol, the engine's key. A stick's sign is for the caller.
    static std::string keyOf(const std::string& input) {
        for (const std::vector<std::string>& pair : names()) {
            if (pair[1] == input) return pair[0];
        }
        return input.starts_with("key:") ? input.substr(4) : "";
    }

    /// Pads count up as positive in the engine, and as negative in the protocol.
    static double pushOf(const std::string& axis) {
        return (axis.back() == '+') == (axis.starts_with("axis:1") || axis.starts_with("axis:3")) ? -1 : 1;
    }

    void addButton(const std::string& action, const std::string& key) { add(action, inputOf(key)); }

    /// `isAlong` for the Y of a 2D action. Of a 1D action, only the name tells which way it runs.
    void addAxis(const std::string& action, const std::string& key, bool isAlong, bool isNegative) {
        if (key == "Gamepad_Left2D") {
            addAxis(action, "Gamepad_LeftX", false, isNegative);
            addAxis(action, "Gamepad_LeftY", true, isNegative);
            return;
        }
        const bool along = isAlong || mentionsAny(action, "forward vertical throttle accel");
        const char* const ways[] = {along ? " down" : " left", along ? " up" : " right"};
        std::string input = inputOf(key);
        add(action + ways[!isNegative], input);
        if (input.starts_with("axis:") && input < "axis:4") {
            input.back() = input.back() == '+' ? '-' : '+';
            add(action + ways[isNegative], input);
        }
    }

    const std::vector<Action>& actions() const { return found; }

private:
    static const std::vector<std::vector<std::string>>& names() {
        static const auto table = [] {
            std::vector<std::vector<std::string>> pairs;
            for (const std::string& pair : split(
                     "SpaceBar=key:Space LeftShift=key:Shift LeftControl=key:Ctrl LeftAlt=key:Alt "
                     "BackSpace=key:Backspace Zero=key:0 One=key:1 Two=key:2 Three=key:3 Four=key:4 Five=key:5 "
                     "Six=key:6 Seven=key:7 Eight=key:8 Nine=key:9 LeftMouseButton=mouse:left "
                     "RightMouseButton=mouse:right MiddleMouseButton=mouse:middle MouseScrollUp=mouse:wheel_up "
                     "MouseScrollDown=mouse:wheel_down Gamepad_FaceButton_Bottom=pad:0 Gamepad_FaceButton_Right=pad:1 "
                     "Gamepad_FaceButton_Left=pad:2 Gamepad_FaceButton_Top=pad:3 Gamepad_Special_Left=pad:4 "
                     "Gamepad_Special_Right=pad:6 Gamepad_LeftThumbstick=pad:7 Gamepad_RightThumbstick=pad:8 "
                     "Gamepad_LeftShoulder=pad:9 Gamepad_RightShoulder=pad:10 Gamepad_DPad_Up=pad:11 "
                     "Gamepad_DPad_Down=pad:12 Gamepad_DPad_Left=pad:13 Gamepad_DPad_Right=pad:14 "
                     "Gamepad_LeftX=axis:0+ Gamepad_LeftX=axis:0- Gamepad_LeftY=axis:1- Gamepad_LeftY=axis:1+ "
                     "Gamepad_LeftTrigger=axis:4+ Gamepad_RightTrigger=axis:5+", ' ')) {
                pairs.push_back(split(pair, '='));
            }
            return pairs;
        }();
        return table;
    }

    /// Empty for what the bot does not press: motion, touch and other devices.
    static std::string inputOf(const std::string& key) {
        for (const std::vector<std::string>& pair : names()) {
            if (pair[0] == key) return pair[1];
        }
        return key.empty() || mentionsAny(key, "_ mouse touch anykey none tilt") ? "" : "key:" + key;
    }

    void add(const std::string& name, const std::string& input) {
        if (input.empty()) return;
        auto known = std::find_if(found.begin(), found.end(), [&](const Action& other) { return other.name == name; });
        std::vector<std::string>& inputs = (known == found.end() ? found.emplace_back(Action{name, {}}) : *known).inputs;
        if (!holds(inputs, input)) inputs.push_back(input);
        std::stable_partition(inputs.begin(), inputs.end(), [](const std::string& other) { return other[0] == 'k'; });
    }

    std::vector<Action> found;
};

}  // namespace playgoblin
