using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace PlayGoblin.Core
{
    /// <summary>Writes text the first time that it is seen to stay on screen.</summary>
    sealed class Texts
    {
        const int MaxTexts = 5000;

        static readonly Regex Digits = new Regex(@"\d+");

        readonly RunLog run;
        readonly IScreen screen;
        readonly HashSet<string> written = new HashSet<string>();
        HashSet<(string, string)> glimpsed = new HashSet<(string, string)>();

        public Texts(RunLog run, IScreen screen) => (this.run, this.screen) = (run, screen);

        /// <summary>Returns whether anything was written.</summary>
        public bool Scan()
        {
            var (before, shown) = (written.Count, screen.Texts().Where(label => label.Text != "").ToList());
            // Two scans in a row: the editor's filler often shows for a frame before a script sets it.
            foreach (var (path, text) in shown.Where(glimpsed.Contains))
            {
                if (written.Count < MaxTexts && written.Add(Digits.Replace(path + "\n" + text, "")))
                    run.Write("text", text, null, new Fields { ["path"] = path });
            }
            glimpsed = new HashSet<(string, string)>(shown);
            return written.Count > before;
        }
    }
}
