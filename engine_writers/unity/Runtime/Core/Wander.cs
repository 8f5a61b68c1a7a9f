using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace PlayGoblin.Core
{
    /// <summary>Presses the game's bound keys at random, for when no pilot is at hand.</summary>
    sealed class Wander : ISource
    {
        const double PressChance = 0.4;

        static readonly Regex Avoided = new Regex(
            "quit|exit|close|cancel|pause|menu|screen|reset|restart|debug|cheat|noclip|console|delete|erase|wipe|buy|purchase");
        static readonly string[] UsualKeys = { "key:W", "key:A", "key:S", "key:D", "key:Space" };

        readonly Recorder game;
        readonly Random dice;
        readonly double seconds;
        readonly string[] refused;
        double nextDraw = 1;

        public Wander(Recorder game, Options options)
        {
            (this.game, dice, seconds) = (game, new Random((int)options.Seed), options.Seconds);
            refused = options.Text("never-press").ToLowerInvariant().Split(',');
        }

        public void Tick()
        {
            if (game.Run.T >= seconds)
                game.End("completed");
            if (game.Run.Closed || game.Run.T < nextDraw)
                return;
            nextDraw = game.Run.T + 0.2 + 1.3 * dice.NextDouble();
            if (game.Player.Body == null && game.Player.Candidates().FirstOrDefault() is IBody likeliest)
                game.Player.Follow(likeliest.Path, !likeliest.Is2D, true);
            // With a button in focus, a key could press it, and it might be Delete or Buy.
            var hold = Keys().Where(key => dice.NextDouble() < PressChance && game.Engine.Screen.Focus == "");
            game.Hands.Apply(new Fields { ["hold"] = hold.ToList<object>() });
        }

        IEnumerable<string> Keys()
        {
            var bindings = new Bindings();
            game.Engine.Hands.AddBindings(bindings);
            var actions = bindings.Actions();
            var banned = actions
                .Where(binding => Avoided.IsMatch(binding.Action.ToLowerInvariant()) || refused.Contains(binding.Action.ToLowerInvariant()))
                .SelectMany(binding => binding.Inputs);
            var keys = actions.Where(binding => !binding.BuiltIn).Select(binding => binding.Inputs[0]).Where(input => input[0] == 'k').ToList();
            return (keys.Count > 0 ? keys : UsualKeys.ToList())
                .Except(banned)
                .Where(key => !refused.Contains(key.Substring(4).ToLowerInvariant()));
        }
    }
}
