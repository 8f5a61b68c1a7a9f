using System.Collections.Generic;
using System.IO;
using System.Linq;
using PlayGoblin.Core;
using Unity.Profiling;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace PlayGoblin
{
    /// <summary>The clock, the scenes and the counters.</summary>
    sealed class UnityGame : IEngine
    {
        const double BytesPerMb = 1 << 20;

        static readonly string[] DrawCallKinds =
#if UNITY_6000_4_OR_NEWER
        {
            "Standard ", "Standard Indirect ", "Standard Instanced ", "SRP Batcher ", "BRG ", "BRG Indirect ",
            "Null Geometry ", "Null Geometry Indirect ",
        };
#else
            { "" };
#endif

        readonly UnityHands hands;
        readonly UnityScreen screen;
        readonly FrameTiming[] timing = new FrameTiming[1];
        readonly List<ProfilerRecorder> drawCalls;
        readonly List<(string Name, ProfilerRecorder Recorder)> counters;
        readonly (int VSync, int Rate, bool Background) before;
        string wantedScene;
        int frames;

        public UnityGame(MonoBehaviour host)
        {
            before = (QualitySettings.vSyncCount, Application.targetFrameRate, Application.runInBackground);
            Application.runInBackground = true;
            screen = new UnityScreen(host);
            hands = new UnityHands(screen);
            drawCalls = DrawCallKinds
                .Select(kind => ProfilerRecorder.StartNew(ProfilerCategory.Render, kind + "Draw Calls Count"))
                .ToList();
            counters = new[] { ("memory_mb", "Total Used Memory"), ("video_memory_mb", "Gfx Used Memory"), ("objects", "Object Count") }
                .Select(counter => (counter.Item1, ProfilerRecorder.StartNew(ProfilerCategory.Memory, counter.Item2)))
                .ToList();
            SceneManager.activeSceneChanged += OnSceneChanged;
        }

        public IHands Hands => hands;
        public IScreen Screen => screen;
        public IWorld World { get; } = new UnityWorld();
        public string GameFolder => Path.GetDirectoryName(Application.dataPath);
        public string RunsFolder => Path.Combine(Application.isEditor ? GameFolder : Application.persistentDataPath, "PlayGoblinRuns");
        public string Scene => SceneManager.GetActiveScene().path ?? "";
        public int Loads { get; private set; }
        public bool Paused => Time.timeScale == 0;
        public bool HearsErrors => UnmutedLogger.IsInstalled;

        public Fields Describe() => new Fields
        {
            ["engine_version"] = Application.unityVersion,
            ["game"] = Application.productName,
            ["build"] = Application.version,
            ["machine"] = new Fields
            {
                ["os"] = SystemInfo.operatingSystem,
                ["cpu"] = SystemInfo.processorType,
                ["cores"] = SystemInfo.processorCount,
                ["gpu"] = SystemInfo.graphicsDeviceName,
            },
            ["display"] = new Fields
            {
                ["width"] = screen.Size.Width,
                ["height"] = screen.Size.Height,
                ["renderer"] = SystemInfo.graphicsDeviceType.ToString(),
                ["vsync"] = false,
            },
        };

        public void LoadScene(string name) => wantedScene = name;

        public void BeginFrame(int seed)
        {
            // Each frame, since a game's own settings would undo them.
            Time.captureDeltaTime = 1f / RunLog.Fps;
            (QualitySettings.vSyncCount, Application.targetFrameRate) = (0, -1);
            Random.InitState(seed);
            if (frames++ > 0 && wantedScene != null)
            {
                SceneManager.LoadScene(wantedScene);
                wantedScene = null;
            }
        }

        public IEnumerable<(string, double)> FrameCosts()
        {
            FrameTimingManager.CaptureFrameTimings();
            if (FrameTimingManager.GetLatestTimings(1, timing) > 0)
            {
                yield return ("update_ms", timing[0].cpuMainThreadFrameTime);
                yield return ("render_ms", timing[0].cpuRenderThreadFrameTime);
                if (timing[0].gpuFrameTime > 0)
                    yield return ("gpu_ms", timing[0].gpuFrameTime);
            }
            if (screen.CanDraw && drawCalls.Any(recorder => recorder.Valid))
                yield return ("draw_calls", drawCalls.Where(recorder => recorder.Valid).Sum(recorder => recorder.LastValue));
        }

        public Fields Counters()
        {
            var known = new Fields();
            foreach (var (name, recorder) in counters.Where(counter => counter.Recorder.Valid && counter.Recorder.LastValue > 0))
                known[name] = recorder.LastValue / (name == "objects" ? 1 : BytesPerMb);
            return known;
        }

        public void Finish(bool quit)
        {
            SceneManager.activeSceneChanged -= OnSceneChanged;
            screen.FinishPictures();
            hands.Remove();
            foreach (var recorder in drawCalls.Concat(counters.Select(counter => counter.Recorder)))
                recorder.Dispose();
            Time.captureDeltaTime = 0;
            (QualitySettings.vSyncCount, Application.targetFrameRate, Application.runInBackground) = before;
            if (!quit)
                return;
#if UNITY_EDITOR
            UnityEditor.EditorApplication.isPlaying = false;
#endif
            Application.Quit();
        }

        void OnSceneChanged(Scene from, Scene to) => Loads++;
    }
}
