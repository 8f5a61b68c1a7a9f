using System;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace PlayGoblin
{
    /// <summary>
    /// Takes the place of Debug.unityLogger. The game can still mute its messages and warnings, but not its errors.
    /// Switching the logger on each frame would miss those of the frame in which it is muted.
    /// </summary>
    sealed class UnmutedLogger : Logger, ILogger
    {
        const BindingFlags Hidden = BindingFlags.Static | BindingFlags.NonPublic;

        static readonly FieldInfo Slot = typeof(Debug).GetField("s_Logger", Hidden);
        static readonly ILogHandler Console = (typeof(Debug).GetField("s_DefaultLogger", Hidden)?.GetValue(null) as ILogger)?.logHandler;

        [ThreadStatic] static int heard;

        /// <summary>Holds the settings as the game made them.</summary>
        readonly ILogger games;

        UnmutedLogger(ILogger games) : base(games.logHandler)
        {
            this.games = games;
            Follow();
        }

        public static bool IsInstalled => Debug.unityLogger is UnmutedLogger;

        public static void Install()
        {
            if (IsInstalled || Slot == null || Console == null)
                return;
            Slot.SetValue(null, new UnmutedLogger(Debug.unityLogger));
            Application.logMessageReceivedThreaded += Hear;
        }

        public static void Remove()
        {
            Application.logMessageReceivedThreaded -= Hear;
            if (Debug.unityLogger is UnmutedLogger unmuted)
                Slot.SetValue(null, unmuted.games);
        }

        /// <summary>Always on, since the engine asks this before it logs an uncaught exception.</summary>
        bool ILogger.logEnabled
        {
            get => true;
            set { games.logEnabled = value; Follow(); }
        }

        LogType ILogger.filterLogType
        {
            get => games.filterLogType;
            set { games.filterLogType = value; Follow(); }
        }

        ILogHandler ILogger.logHandler
        {
            get => games.logHandler;
            set { games.logHandler = value; Follow(); }
        }

        static void Hear(string message, string trace, LogType type) => heard++;

        void Follow()
        {
            // Assert is the strictest filter that passes errors, assertions and exceptions.
            filterLogType = games.IsLogTypeAllowed(LogType.Warning) ? games.filterLogType : LogType.Assert;
            logHandler = games.logHandler?.GetType() == Console.GetType() ? games.logHandler : new Relay { Games = games.logHandler };
        }

        /// <summary>Passes on the errors that a handler of the game's own keeps to itself.</summary>
        sealed class Relay : ILogHandler
        {
            public ILogHandler Games;

            public void LogFormat(LogType type, Object context, string format, params object[] args)
            {
                var before = heard;
                Games?.LogFormat(type, context, format, args);
                if (heard == before && type != LogType.Log && type != LogType.Warning)
                    Console.LogFormat(type, context, format, args);
            }

            public void LogException(Exception exception, Object context)
            {
                var before = heard;
                Games?.LogException(exception, context);
                if (heard == before)
                    Console.LogException(exception, context);
            }
        }
    }
}
