using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace StandIn.Host
{
    /// <summary>
    /// What each search of <c>TypeCache</c> found in each assembly. Unity gets this from the metadata in native code, at a small
    /// part of the cost of reflection. An assembly's path stands for its content and its references, so an answer stays true,
    /// and it is kept in a file beside the assembly for other Editors.
    /// </summary>
    internal sealed class TypeIndex
    {
        private readonly Dictionary<string, Dictionary<string, string>> byAssembly = new Dictionary<string, Dictionary<string, string>>();

        public int[]? Get(string assemblyPath, string search)
        {
            lock (byAssembly)
            {
                return AnswersOf(assemblyPath).TryGetValue(search, out string? tokens)
                    ? Array.ConvertAll(tokens.Split(' ', StringSplitOptions.RemoveEmptyEntries), Options.WholeNumber)
                    : null;
            }
        }

        public void Set(string assemblyPath, string search, int[] tokens)
        {
            lock (byAssembly)
            {
                Dictionary<string, string> answers = AnswersOf(assemblyPath);
                answers[search] = string.Join(" ", tokens);
                Write(FileOf(assemblyPath), answers);
            }
        }

        private static string FileOf(string assemblyPath) => Path.ChangeExtension(assemblyPath, ".types");

        private static void Write(string file, Dictionary<string, string> answers)
        {
            string draft = $"{file}.{Guid.NewGuid():N}";
            try
            {
                File.WriteAllLines(draft, answers.Select(answer => $"{answer.Key}\t{answer.Value}"));
                if (File.Exists(file))
                    File.Replace(draft, file, null);
                else
                    File.Move(draft, file);
            }
            catch (IOException)
            {
                // Another Editor wrote the file at the same time. An answer that is missing from it is searched for again.
                File.Delete(draft);
            }
        }

        private static string[] Read(string file)
        {
            try
            {
                return File.Exists(file) ? File.ReadAllLines(file) : Array.Empty<string>();
            }
            catch (IOException)
            {
                // Another Editor is replacing the file.
                return Array.Empty<string>();
            }
        }

        private Dictionary<string, string> AnswersOf(string assemblyPath)
        {
            if (!byAssembly.TryGetValue(assemblyPath, out Dictionary<string, string>? answers))
                byAssembly[assemblyPath] = answers = Read(FileOf(assemblyPath)).Select(line => line.Split('\t')).ToDictionary(parts => parts[0], parts => parts[1]);
            return answers;
        }
    }
}
