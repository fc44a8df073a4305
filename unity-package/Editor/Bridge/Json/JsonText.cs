#nullable enable
using System.Globalization;
using System.Text;

namespace UnityMcpNative
{
    /// <summary>
    /// Writes the flat JSON objects that every reload sends. Mono compiles whatever runs again after each reload, and Newtonsoft's
    /// writer is far more code than this.
    /// </summary>
    internal sealed class JsonText
    {
        private string members = "";

        public static string Quote(string text)
        {
            var quoted = new StringBuilder("\"", text.Length + 2);
            foreach (char letter in text)
            {
                if (letter is < ' ' or '"' or '\\')
                    quoted.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                else
                    quoted.Append(letter);
            }

            return quoted.Append('"').ToString();
        }

        /// <summary>Joins two lists of JSON values with commas between them. Either may be empty.</summary>
        public static string Join(string first, string second) => first.Length > 0 && second.Length > 0 ? first + "," + second : first + second;

        public JsonText Add(string name, string? text) => AddJson(name, text is null ? "null" : Quote(text));

        public JsonText Add(string name, bool flag) => AddJson(name, flag ? "true" : "false");

        public JsonText AddJson(string name, string json)
        {
            members = Join(members, Quote(name) + ":" + json);
            return this;
        }

        public override string ToString() => "{" + members + "}";
    }
}
