#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UI;

namespace UnityMcpNative.Ugui
{
    /// <summary>The reply of <c>build_ui</c>: where each element ended up, what it holds, and what is wrong with it.</summary>
    internal sealed class BuildReport
    {
        private const int MaxProblems = 20;

        private readonly List<BuiltElement> built;
        private readonly Dictionary<RectTransform, CanvasFrame> frames = new Dictionary<RectTransform, CanvasFrame>();

        public BuildReport(List<BuiltElement> built) => this.built = built;

        public SuccessResponse ToReply()
        {
            List<BuiltElement> shown = built.FindAll(each => each.Owner.transform is RectTransform && each.Owner.activeInHierarchy);
            List<string> problems = shown.SelectMany(each => FrameOf(each).ProblemsOf(each).Select(problem => $"'{each.Path}' {problem}.")).ToList();
            if (built.Exists(each => each.Main is Selectable && each.Owner.scene != Hierarchy.PrefabRoot?.scene) && SceneEventSystem.Problem is { } cause)
                problems.Insert(0, $"No control can be clicked, because {cause}.");

            Page page = Page.Of(built, null, null, Row);
            var data = new JObject { ["problems"] = new JArray(problems.Take(MaxProblems)), ["elements"] = page.Items };
            if (frames.Count > 0)
                data["canvases"] = new JArray(frames.Select(each => new JObject { ["path"] = Resolver.PathOf(each.Key.gameObject), ["size"] = Rounded(each.Value.Bounds.width, each.Value.Bounds.height) }));

            int made = built.Count(each => each.IsNew);
            string found = problems.Count == 0 ? "" : $" data.problems has {Mathf.Min(problems.Count, MaxProblems)} of {problems.Count} problems.";
            string cut = page.NextCursor == null ? "" : $" Only the first {page.Items.Count} elements are listed, and read_screen lists what shows.";
            return new SuccessResponse($"Created {made} and updated {built.Count - made} elements. A rect is [left, top, width, height] in its canvas.{found}{cut}", data);
        }

        private static JArray Rounded(params float[] numbers) => new JArray(numbers.Select(Mathf.RoundToInt));

        private CanvasFrame FrameOf(BuiltElement element)
        {
            RectTransform root = CanvasFrame.RootOf(element.RequireShape());
            return frames.TryGetValue(root, out CanvasFrame known) ? known : frames[root] = new CanvasFrame(root);
        }

        private JObject Row(BuiltElement element)
        {
            var row = new JObject { ["path"] = element.Path, ["instanceID"] = ObjectIds.Of(element.Owner) };
            if (!element.Owner.activeInHierarchy)
                row["active"] = false;
            if (element.Owner.transform is RectTransform shape && FrameOf(element) is var frame && frame.AreaOf(shape) is var area)
                row["rect"] = Rounded(area.xMin - frame.Bounds.xMin, frame.Bounds.yMax - area.yMax, area.width, area.height);
            foreach (ListenerList listeners in element.Events)
                row[listeners.Name] = new JArray(listeners.Read(each => each.Summary).Take(MaxProblems));
            if (element.ReadBack.Count > 0)
                row["values"] = Json.Write(element.ReadBack).Length <= Page.BudgetChars / 10 ? element.ReadBack : (JToken)"They are too long to show. Read them with manage_components get.";
            return row;
        }
    }
}
