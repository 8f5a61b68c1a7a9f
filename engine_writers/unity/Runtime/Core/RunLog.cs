using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace PlayGoblin.Core
{
    /// <summary>Writes events.jsonl and run.json. Any thread may write.</summary>
    public sealed class RunLog
    {
        public const int Fps = 60;
        const int MaxDetail = 4000;

        static readonly HashSet<string> ProtocolTypes = new HashSet<string>(
            ("run_start run_end process_exit replay timing scene_change player_found player_lost pos input contact "
            + "frames frame_work frame_summary picture error text click prototype_look probe controls escape ground "
            + "stuck trapped out_of_world dead_input dead_button fps_drop setup_error missing_asset "
            + "call_blocked code_reached code_counted input_trial kept_off screen_read "
            + "variables_changed rule_trigger rule_neared").Split(' '));

        readonly StreamWriter file;
        int seq;

        public readonly string Folder;
        public int Frame;
        public Vec? PlayerPosition;

        /// <summary>Throws where there is a log already, which is never overwritten.</summary>
        public RunLog(string folder)
        {
            Folder = Directory.CreateDirectory(folder).FullName.TrimEnd('/', '\\');
            var stream = new FileStream(Path.Combine(Folder, "events.jsonl"), FileMode.CreateNew, FileAccess.Write);
            file = new StreamWriter(stream, new UTF8Encoding(false)) { NewLine = "\n" };
        }

        public double T => (double)Frame / Fps;
        public bool Closed { get; private set; }

        public void Write(string type, string detail = "", Vec? pos = null, object data = null, bool atOnce = false)
        {
            var encoded = data == null ? null : new Json.Raw { Text = Json.Write(data) };
            lock (file)
            {
                if (Closed)
                    return;
                var line = new Fields { ["seq"] = ++seq, ["t"] = Math.Round(T, 3), ["type"] = type };
                if (detail != "")
                    line["detail"] = detail.Length > MaxDetail ? detail.Substring(0, MaxDetail) : detail;
                if (pos != null)
                    line["pos"] = pos;
                if (encoded != null)
                    line["data"] = encoded;
                file.WriteLine(Json.Write(line));
                if (atOnce)
                    file.Flush();
            }
        }

        public void WriteGameEvent(string type, object data) =>
            Write(ProtocolTypes.Contains(type) ? "game_" + type : type, "", PlayerPosition, data);

        public void Flush()
        {
            lock (file)
            {
                if (!Closed)
                    file.Flush();
            }
        }

        public void Close(string reason)
        {
            lock (file)
            {
                Write("run_end", reason, null, new Fields { ["frame"] = Frame });
                Closed = true;
                file.Dispose();
            }
            var summary = new Fields { ["run_id"] = Path.GetFileName(Folder), ["end_reason"] = reason, ["game_seconds"] = T };
            File.WriteAllText(Path.Combine(Folder, "run.json"), Json.Write(summary) + "\n");
        }
    }
}
