using System;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;

namespace PlayGoblin.Core
{
    /// <summary>A source of input: the link, a tape or wander.</summary>
    interface ISource
    {
        void Tick();
    }

    /// <summary>One run. An adapter makes it, and calls Tick at the start of each frame, at a fixed step.</summary>
    public sealed class Session
    {
        /// <summary>Pressed at the start, to see whether input arrives. Games do not use it.</summary>
        public const string ProbeKey = "key:ScrollLock";

        const string WriterVersion = "0.3.0";

        readonly Options options;
        readonly Recorder game;
        readonly ISource source;
        bool hasBegun;

        /// <summary>Throws an IOException where the run folder has a log already.</summary>
        public Session(IEngine engine, Options options)
        {
            (this.options, game) = (options, new Recorder(engine, options));
            var pilot = options.Has("port")
                ? new Fields { ["port"] = options.Number("port", 0), ["token"] = options.Text("token") }
                : options.Has("tape") || options.Has("wander") ? null : StartPilot();
            var kind = pilot != null ? "pilot" : options.Has("tape") ? "tape" : "wander";
            game.Run.Write("run_start", "", null, Describe(kind), atOnce: true);
            var tape = options.Has("tape") ? new Tape(game, options.Text("tape")) : null;
            source = pilot != null
                ? new Link(game, (int)pilot.Number("port"), pilot.Text("token"), tape, (int)options.Number("tape-frames", 0))
                : (ISource)tape ?? new Wander(game, options);
            engine.BeginFrame((int)options.Seed);
            if (options.Has("scene"))
                engine.LoadScene(options.Text("scene"));
        }

        public bool HasEnded => game.Run.Closed;
        public Errors Errors => game.Errors;

        public void Tick()
        {
            if (HasEnded)
                return;
            game.Run.Frame += hasBegun ? 1 : 0;
            hasBegun = true;
            try
            {
                game.Meter.CloseFrame();
                game.KeepPace();
                game.Observe();
                if (!HasEnded)
                    source.Tick();
                // Undoes a game's own seeding, so that a tape meets the same dice.
                if (!HasEnded)
                    game.Engine.BeginFrame((int)(options.Seed * 1000003 + game.Run.Frame));
            }
            catch (Exception error)
            {
                game.Fail("PlayGoblin's writer failed: " + error);
            }
            if (HasEnded)
                (source as Link)?.Close();
            game.Meter.HandToGame();
        }

        public void LogEvent(string type, object data) => game.Run.WriteGameEvent(type, data);

        public void OnCallBlocked(string host) => game.Run.Write("call_blocked", host);

        /// <summary>On the main thread, before an error: a scene's first code runs before its load is known.</summary>
        public void NoticeScene() => game.NoticeScene();

        public void OnGameQuit()
        {
            game.End("quit");
            (source as Link)?.Close();
        }

        /// <summary>The pilot's port and token, or null where goblin is not installed.</summary>
        Fields StartPilot()
        {
            var start = new ProcessStartInfo("goblin")
            {
                Arguments = $"pilot --seed {Json.Write(options.Seed)} --seconds {Json.Write(options.Seconds)}",
                WorkingDirectory = game.Engine.GameFolder,
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardOutput = true,
            };
            try
            {
                return Json.Read(Process.Start(start).StandardOutput.ReadLine());
            }
            catch (Exception error) when (error is Win32Exception || error is NotSupportedException)
            {
                return null;
            }
        }

        Fields Describe(string kind)
        {
            var start = new Fields
            {
                ["protocol"] = 2,
                ["engine"] = "unity",
                ["run_id"] = Path.GetFileName(game.Run.Folder),
                ["writer_version"] = WriterVersion,
                ["commit"] = options.Text("commit"),
                ["seed"] = options.Seed,
                ["scene"] = game.Engine.Scene,
                ["px_per_m"] = 1,
                ["purpose"] = options.Text("purpose", kind == "tape" ? "replay" : "explore"),
                ["source"] = kind,
                ["started_from"] = new Fields
                {
                    ["name"] = options.Text("start"),
                    ["scene"] = options.Text("scene"),
                    ["args"] = options.GameArgs,
                    ["tape"] = options.Has("tape") ? Path.GetFileName(Path.GetDirectoryName(options.Text("tape"))) : "",
                },
                ["drawn"] = game.Engine.Screen.CanDraw ? "all" : "none",
                ["fast_forward"] = true,
                ["fixed_fps"] = RunLog.Fps,
                ["records"] = ("input text click frames prototype_look" + (game.Engine.HearsErrors ? " error" : "")).Split(' '),
            };
            foreach (var fact in game.Engine.Describe())
                start[fact.Key] = fact.Value;
            return start;
        }
    }
}
