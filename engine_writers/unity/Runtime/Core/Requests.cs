using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace PlayGoblin.Core
{
    /// <summary>Answers the pilot's questions. docs/PROTOCOL.md describes each.</summary>
    sealed class Requests
    {
        public static readonly string[] Supported =
            "step end hand_over bindings bodies follow rays faces screen contacts picture film show event".Split(' ');

        readonly Recorder game;
        List<Piece> slabs;
        int slabsLoad = -1;

        public Requests(Recorder game) => this.game = game;

        IEngine Engine => game.Engine;
        IBody Body => game.Player.Body;

        public Fields State()
        {
            var state = new Fields
            {
                ["frame"] = game.Run.Frame,
                ["t"] = new Json.Raw { Text = game.Run.T.ToString("R", CultureInfo.InvariantCulture) },
                ["scene"] = Engine.Scene,
                ["loads"] = Engine.Loads,
                ["paused"] = Engine.Paused,
                ["captured"] = Engine.Hands.MouseIsCaptured,
                ["focus"] = Engine.Screen.Focus,
                ["left_handed"] = true,
            };
            if (Body != null)
                state["player"] = new Fields { ["pos"] = Body.Position, ["heading"] = Body.Heading, ["grounded"] = game.Player.Grounded };
            if (Engine.World.Camera is var (position, heading) && position.Length < double.MaxValue)
                state["camera"] = new Fields { ["pos"] = position, ["heading"] = heading };
            return state;
        }

        /// <summary>Null for a request that gives the game back its turn.</summary>
        public Fields Answer(Fields request)
        {
            switch (request.Text("do"))
            {
                case "step":
                case "end":
                case "hand_over":
                    return null;
                case "bindings":
                    return new Fields { ["bindings"] = Actions() };
                case "bodies":
                    return new Fields { ["bodies"] = game.Player.Candidates().Select(Describe) };
                case "follow":
                    return game.Player.Follow(request.Text("path"), request.Flag("gravity"), request.Flag("guessed"))
                        ? new Fields { ["body"] = game.Player.Description, ["state"] = State() }
                        : new Fields { ["error"] = "no such body" };
                case "rays" when Body != null:
                    return Rays(request.Numbers("rays"), request.Flag("from_inside"));
                case "faces":
                    return new Fields { ["faces"] = request.List("columns").Cast<List<object>>().Select(Faces) };
                case "screen":
                    return Screen();
                case "contacts" when Body != null:
                    return new Fields { ["touching"] = Body.Touching() };
                case "picture":
                    return new Fields { ["file"] = game.Pictures.Take() };
                case "film":
                    game.Pictures.Film();
                    return new Fields();
                case "show":
                    game.Show();
                    return new Fields();
                case "event":
                    var pos = request.Numbers("pos");
                    var data = new Json.Raw { Text = request.Text("data") };
                    game.Run.Write(request.Text("type"), request.Text("detail"), pos.Length == 3 ? At(pos, 0) : (Vec?)null, data);
                    return new Fields();
                default:
                    return new Fields { ["error"] = "an unknown request, or one that needs a body to be followed" };
            }
        }

        static Vec At(double[] numbers, int start) => new Vec(numbers[start], numbers[start + 1], numbers[start + 2]);

        static Fields Describe(IBody body) => new Fields
        {
            ["path"] = body.Path,
            ["space"] = body.Is2D ? "2d" : "3d",
            ["pos"] = body.Position,
            ["heading"] = body.Heading,
            ["hints"] = body.Hints,
        };

        IEnumerable<Fields> Actions()
        {
            var bindings = new Bindings();
            Engine.Hands.AddBindings(bindings);
            return bindings.Actions()
                .Select(binding => new Fields { ["action"] = binding.Action, ["inputs"] = binding.Inputs, ["built_in"] = binding.BuiltIn });
        }

        Fields Rays(double[] numbers, bool fromInside)
        {
            var indexes = Enumerable.Range(0, numbers.Length / 6);
            var hits = indexes.Select(i => Body.Cast(At(numbers, 6 * i), At(numbers, 6 * i + 3), fromInside)).ToList();
            return new Fields
            {
                ["distance"] = hits.Select(hit => hit?.Distance ?? -1),
                ["up"] = hits.Select(hit => hit?.Up ?? 0),
                ["moving"] = indexes.Where(i => hits[i]?.Moving == true),
            };
        }

        IEnumerable<object[]> Faces(List<object> column)
        {
            if (slabsLoad != Engine.Loads)
                (slabs, slabsLoad) = (Engine.World.Scenery().Where(piece => piece.IsSlab).ToList(), Engine.Loads);
            var (x, z) = ((double)column[0], (double)column[1]);
            return slabs
                .Where(slab => slab.Min.X <= x && x <= slab.Max.X && slab.Min.Z <= z && z <= slab.Max.Z)
                .Select(slab => new object[] { Math.Round(slab.Max.Y, 2), slab.Shape, slab.Paint, null });
        }

        Fields Screen() => new Fields
        {
            ["size"] = new[] { Engine.Screen.Size.Width, Engine.Screen.Size.Height },
            ["texts"] = Engine.Screen.Texts().Select(label => label.Text),
            ["aimed_at"] = game.Clicks.AimedAt(),
            ["buttons"] = Engine.Screen.Buttons().Select(button => new Fields
            {
                ["path"] = button.Path,
                ["label"] = button.Label,
                ["point"] = game.Clicks.ClearPoint(button),
                ["toggle"] = button.Toggle,
                ["harm"] = button.Harm,
            }),
        };
    }
}
