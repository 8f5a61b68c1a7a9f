using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;

namespace PlayGoblin.Core
{
    /// <summary>Sends web requests to a proxy that cannot exist, and turns Unity's own reporting off, until Restore.</summary>
    public sealed class NetworkCut : IWebProxy
    {
        /// <summary>A name with an empty label fails without a look-up.</summary>
        const string NoSuchHost = "http://blocked..invalid:1";

        /// <summary>.NET takes that name for no proxy at all. Nothing can listen on port 0.</summary>
        static readonly Uri NoSuchPort = new Uri("http://127.0.0.1:0");

        /// <summary>By name, since a project may leave any of these modules out.</summary>
        static readonly (string Type, string Property)[] Switches =
        {
            ("UnityEngine.Analytics.Analytics, UnityEngine.UnityAnalyticsModule", "enabled"),
            ("UnityEngine.Analytics.Analytics, UnityEngine.UnityAnalyticsModule", "deviceStatsEnabled"),
            ("UnityEngine.Analytics.PerformanceReporting, UnityEngine.PerformanceReportingModule", "enabled"),
            ("UnityEngine.CrashReportHandler.CrashReportHandler, UnityEngine.CrashReportingModule", "enableCaptureExceptions"),
        };

        readonly Stack<Action> undo = new Stack<Action>();
        readonly HashSet<string> hosts = new HashSet<string>();
        readonly Action<string> onBlocked;

        /// <summary>Tells of each host that .NET's own classes ask for, once, on any thread.</summary>
        public NetworkCut(Action<string> onBlocked)
        {
            this.onBlocked = onBlocked;
            var proxy = WebRequest.DefaultWebProxy;
            undo.Push(() => WebRequest.DefaultWebProxy = proxy);
            WebRequest.DefaultWebProxy = this;
            // Mono's HttpClient passes the default proxy by. This at least stops it before it sends over HTTPS.
            var trusts = ServicePointManager.ServerCertificateValidationCallback;
            undo.Push(() => ServicePointManager.ServerCertificateValidationCallback = trusts);
            ServicePointManager.ServerCertificateValidationCallback = (sender, certificate, chain, errors) => false;
            foreach (var name in "HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy".Split(' '))
                SetVariable(name, NoSuchHost);
            SetVariable("NO_PROXY", null);
            SetVariable("no_proxy", null);
            var switches = Switches.Select(entry => Type.GetType(entry.Type)?.GetProperty(entry.Property));
            foreach (var property in switches.Where(found => found != null && found.CanRead && found.CanWrite))
            {
                var before = property.GetValue(null);
                undo.Push(() => property.SetValue(null, before));
                property.SetValue(null, false);
            }
        }

        public ICredentials Credentials { get; set; }
        public bool IsBypassed(Uri host) => false;

        public Uri GetProxy(Uri destination)
        {
            lock (hosts)
            {
                if (hosts.Add(destination.Host))
                    onBlocked(destination.Host);
            }
            return NoSuchPort;
        }

        public void Restore()
        {
            while (undo.Count > 0)
                undo.Pop()();
        }

        void SetVariable(string name, string value)
        {
            var before = Environment.GetEnvironmentVariable(name);
            undo.Push(() => Environment.SetEnvironmentVariable(name, before));
            Environment.SetEnvironmentVariable(name, value);
        }
    }
}
