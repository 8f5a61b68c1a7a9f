using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace PlayGoblin.Core
{
    /// <summary>The game's bindings, from the Input System's terms into the protocol's.</summary>
    public sealed class Bindings
    {
        static readonly Regex Along = new Regex("forward|vertical|throttle|accel", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);
        static readonly string[] Ways = { "left", "right", "up", "down" };
        static readonly string[] Devices = { "key", "mouse", "pad", "axis" };

        readonly List<(string Action, string Input, bool BuiltIn)> found = new List<(string, string, bool)>();

        /// <summary>The part is a composite's, such as "up" or "negative", or empty.</summary>
        public void Add(string map, string action, string path, string part = "")
        {
            var isMenu = map == "UI";
            foreach (var (input, way) in ControlPaths.Inputs(path))
            {
                var direction = Way(action, part == "" ? way : part.ToLowerInvariant());
                // Shortcuts with modifiers are left alone, and so is a menu's pointer.
                if ((part == "" || direction != "") && !(isMenu && input[0] == 'm'))
                    found.Add(((isMenu ? "ui " + action.Replace("Submit", "accept") : action) + direction, input, isMenu));
            }
        }

        /// <summary>The game's own actions come first, and within each its keys.</summary>
        public List<(string Action, List<string> Inputs, bool BuiltIn)> Actions() =>
            found.OrderBy(binding => binding.BuiltIn)
                .GroupBy(binding => (binding.Action, binding.BuiltIn), binding => binding.Input)
                .Select(group => (group.Key.Action, group.Distinct().OrderBy(DeviceOrder).ToList(), group.Key.BuiltIn))
                .ToList();

        static int DeviceOrder(string input) => Array.IndexOf(Devices, input.Split(':')[0]);

        static string Way(string action, string part) => part switch
        {
            "negative" => Along.IsMatch(action) ? " down" : " left",
            "positive" => Along.IsMatch(action) ? " up" : " right",
            _ => Ways.Contains(part) ? " " + part : "",
        };
    }
}
