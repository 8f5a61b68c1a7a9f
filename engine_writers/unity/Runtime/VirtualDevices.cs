#if PLAYGOBLIN_INPUT_SYSTEM && ENABLE_INPUT_SYSTEM
using System.Collections.Generic;
using System.Linq;
using PlayGoblin.Core;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Controls;
using UnityEngine.InputSystem.LowLevel;
using UnityEngine.InputSystem.UI;
using UnityEngine.InputSystem.Users;

namespace PlayGoblin
{
    /// <summary>A keyboard, a mouse and a pad of the Input System. Each event carries a device's whole state.</summary>
    sealed class VirtualDevices
    {
        const float WindowsWheelNotch = 120;

        static readonly Dictionary<string, GamepadButton> PadButtons = new Dictionary<string, GamepadButton>
        {
            ["pad:0"] = GamepadButton.South,
            ["pad:1"] = GamepadButton.East,
            ["pad:2"] = GamepadButton.West,
            ["pad:3"] = GamepadButton.North,
            ["pad:4"] = GamepadButton.Select,
            ["pad:6"] = GamepadButton.Start,
            ["pad:7"] = GamepadButton.LeftStick,
            ["pad:8"] = GamepadButton.RightStick,
            ["pad:9"] = GamepadButton.LeftShoulder,
            ["pad:10"] = GamepadButton.RightShoulder,
            ["pad:11"] = GamepadButton.DpadUp,
            ["pad:12"] = GamepadButton.DpadDown,
            ["pad:13"] = GamepadButton.DpadLeft,
            ["pad:14"] = GamepadButton.DpadRight,
        };

        readonly HashSet<string> held = new HashSet<string>();
        readonly (InputSettings.BackgroundBehavior, InputSettings.EditorInputBehaviorInPlayMode) before;
        readonly EngineActions engineActions = new EngineActions();
        readonly RealDevices real;
        readonly Keyboard keyboard;
        readonly Mouse mouse;
        Gamepad pad;
        Vector2 position;

        public VirtualDevices()
        {
            var settings = InputSystem.settings;
            before = (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode);
            // First, or a device that is added without the focus is disabled at once.
            settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
            settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
            real = new RealDevices();
            keyboard = InputSystem.AddDevice<Keyboard>("PlayGoblin keyboard");
            mouse = InputSystem.AddDevice<Mouse>("PlayGoblin mouse");
        }

        public static bool Exist => true;
        public static bool DriveMenus => EventSystem.current != null && EventSystem.current.currentInputModule is InputSystemUIInputModule;
        public static bool ReadsInput(GameObject body) => body.GetComponentInParent<PlayerInput>() != null;
        public bool StopKeyIsDown => real.StopKeyIsDown;

        public bool IsDown(string key) => KeyOf(key)?.isPressed == true;

        public void AddBindings(Bindings bindings)
        {
            foreach (var action in InputSystem.ListEnabledActions().Where(action => !EngineActions.Include(action)))
            {
                foreach (var binding in action.bindings.Where(binding => !binding.isComposite))
                    bindings.Add(action.actionMap?.name, action.name ?? "", binding.effectivePath, binding.isPartOfComposite ? binding.name : "");
            }
        }

        public void Switch(string input, bool down)
        {
            _ = down ? held.Add(input) : held.Remove(input);
            if (down)
                engineActions.LockDebugger();
            if (input[0] == 'k')
            {
                Pair(keyboard, mouse);
                var keys = held.Where(pressed => pressed[0] == 'k').Select(KeyOf).Where(key => key != null);
                InputSystem.QueueStateEvent(keyboard, new KeyboardState(keys.Select(key => key.keyCode).ToArray()));
            }
            else if (input[0] == 'm')
                SendMouse(Vector2.zero, down && input == "mouse:wheel_up" ? 1 : down && input == "mouse:wheel_down" ? -1 : 0);
            else
                SendPad();
        }

        public void MoveMouse(Vector2 to, Vector2 delta)
        {
            position = to;
            SendMouse(delta, 0);
        }

        public void HandOver()
        {
            real.Unmute();
            engineActions.UnlockDebugger();
            // A game that never switches schemes by itself would stay with the bot's devices.
            var theirs = InputSystem.devices.Where(device => device.native && (device is Keyboard || device is Mouse)).ToArray();
            if (theirs.Length > 0)
                Pair(theirs);
        }

        public void Remove()
        {
            HandOver();
            foreach (var device in new InputDevice[] { keyboard, mouse, pad }.Where(device => device != null && device.added))
                InputSystem.RemoveDevice(device);
            (InputSystem.settings.backgroundBehavior, InputSystem.settings.editorInputBehaviorInPlayMode) = before;
        }

        /// <summary>What a real wheel gives. Only Windows counts in 120ths, and newer versions even that out by default.</summary>
        static float WheelNotch()
        {
#if PLAYGOBLIN_SCROLL_SETTING && PLAYGOBLIN_UNIFORM_SCROLL
            if (InputSystem.settings.scrollDeltaBehavior == InputSettings.ScrollDeltaBehavior.UniformAcrossAllPlatforms)
                return 1;
#endif
            return SystemInfo.operatingSystemFamily == OperatingSystemFamily.Windows ? WindowsWheelNotch : 1;
        }

        KeyControl KeyOf(string key) => keyboard.TryGetChildControl(ControlPaths.KeyControl(key)) as KeyControl;

        void SendMouse(Vector2 delta, int notches)
        {
            Pair(keyboard, mouse);
            var state = new MouseState { position = position, delta = delta, scroll = new Vector2(0, notches * WheelNotch()) }
                .WithButton(MouseButton.Left, held.Contains("mouse:left"))
                .WithButton(MouseButton.Right, held.Contains("mouse:right"))
                .WithButton(MouseButton.Middle, held.Contains("mouse:middle"));
            InputSystem.QueueStateEvent(mouse, state);
        }

        /// <summary>The pad is added when it is first used, since many games change their menus for one.</summary>
        void SendPad()
        {
            Pair(pad ??= InputSystem.AddDevice<Gamepad>("PlayGoblin pad"));
            float Axis(string number) => (held.Contains($"axis:{number}+") ? 1 : 0) - (held.Contains($"axis:{number}-") ? 1 : 0);
            var state = new GamepadState
            {
                leftStick = new Vector2(Axis("0"), -Axis("1")),
                rightStick = new Vector2(Axis("2"), -Axis("3")),
                leftTrigger = Axis("4"),
                rightTrigger = Axis("5"),
            };
            foreach (var button in PadButtons)
                state = state.WithButton(button.Value, held.Contains(button.Key));
            InputSystem.QueueStateEvent(pad, state);
        }

        /// <summary>A PlayerInput listens only to its own devices. The first player gets all of these.</summary>
        static void Pair(params InputDevice[] devices)
        {
            var player = PlayerInput.all.FirstOrDefault();
            if (player == null || !player.user.valid || devices.All(device => player.devices.Contains(device)) || player.SwitchCurrentControlScheme(devices))
                return;
            foreach (var device in devices)
                InputUser.PerformPairingWithDevice(device, player.user);
        }
    }
}
#endif
