#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Layouts;
using static UnityMcpNative.InputActions.ActionsFile;

namespace UnityMcpNative.InputActions
{
    /// <summary>
    /// Checks paths against the registered layouts, so that no device has to be connected. The package's TryGetControlLayout cannot
    /// do that, because it knows neither aliases, arrays such as touch0, nor the controls of derived layouts.
    /// </summary>
    internal sealed class ControlPaths
    {
        private const int MaxDepth = 5;
        private const int MaxPathChars = 300;
        private const string Remedy = " If the layout exists only while the device is connected or the game runs, add allow_unknown_paths.";

        private static readonly Regex Step = new Regex(@"\G/?(?=[^/])(?:<(?<layout>[^<>]+)>)?(?:\{(?<usage>[^{}]+)\})*(?<shown>#\((?:\\.|[^\\)])+\))?(?<name>[^/<>{}]*)(?=/|$)");

        private readonly HashSet<string> accepted;
        private readonly bool allowUnknown;
        private readonly Dictionary<string, List<(string Path, string[] Usages)>> controlsOf = new Dictionary<string, List<(string, string[])>>(StringComparer.OrdinalIgnoreCase);

        /// <param name="alreadyBound">The paths that the file has. They are accepted again, so that a caller can send back what it read.</param>
        public ControlPaths(IEnumerable<string> alreadyBound, bool allowUnknown) => (accepted, this.allowUnknown) = (new HashSet<string>(alreadyBound), allowUnknown);

        public static string ControlType(string name, string place) => name.Length == 0 || Same(name, "Any") ? ""
            : LayoutNamed(name) is { } layout && InputSystem.LoadLayout(layout) is { isDeviceLayout: false } ? layout
            : throw Values.Invalid(place, name, "the layout of a control, such as Button, Axis or Vector2");

        public string Device(string path, string place)
        {
            List<Match> steps = StepsOf(path);
            if (steps.Count != 1)
                throw Values.Invalid(place, path, "a device, such as <Gamepad>");
            if (!allowUnknown)
                DevicesFor(steps[0], path, place);
            return path;
        }

        public string Control(string path, string place)
        {
            if (accepted.Contains(path))
                return path;
            List<Match> steps = StepsOf(path);
            if (steps.Count < 2)
                throw Values.Invalid(place, path, "a device and its control, such as <Keyboard>/space");

            if (!allowUnknown && DevicesFor(steps[0], path, place) is var devices && !devices.Any(device => Has(device, steps.GetRange(1, steps.Count - 1))))
            {
                string device = steps[0].Value, control = path.Substring(device.Length + 1);
                IEnumerable<string> nearest = Suggestions.Nearest(control, ControlsOf(devices[0]).Select(each => each.Path)).Select(each => $"{device}/{each}");
                throw Unknown($"No control layout matches '{path}', in '{place}'.{Suggestions.Offer(nearest)}");
            }

            accepted.Add(path);
            return path;
        }

        private static ToolException Unknown(string message) => new ToolException("invalid_value", message + Remedy);

        private static string? LayoutNamed(string name) => InputSystem.ListLayouts().FirstOrDefault(layout => Same(layout, name));

        /// <summary>Returns no steps for a path that is not well formed.</summary>
        private static List<Match> StepsOf(string path)
        {
            List<Match> steps = path.Length > MaxPathChars ? new List<Match>() : Step.Matches(path).Cast<Match>().ToList();
            return steps.Sum(step => step.Length) == path.Length ? steps : new List<Match>();
        }

        /// <summary>A path for a layout also reaches the devices whose layouts extend it. A device's name is its layout's.</summary>
        private static List<string> DevicesFor(Match step, string path, string place)
        {
            string wanted = step.Groups["layout"].Success ? step.Groups["layout"].Value : step.Groups["name"].Value;
            IEnumerable<string> candidates = wanted is "" or "*" ? InputSystem.ListLayouts()
                : LayoutNamed(wanted) is { } layout ? InputSystem.ListLayoutsBasedOn(layout).Prepend(layout)
                : Enumerable.Empty<string>();
            List<string> devices = candidates.ToList().FindAll(each => InputSystem.LoadLayout(each) is { isDeviceLayout: true });
            return devices.Count > 0 ? devices : throw Unknown($"No device layout matches '{path}', in '{place}'.{Suggestions.Offer(Suggestions.Nearest(wanted, InputSystem.ListLayouts()))}");
        }

        private static bool IsCommonUsage(string usage) => typeof(CommonUsages).GetFields().Any(field => Same(field.Name, usage));

        private bool Has(string device, List<Match> steps)
        {
            if (steps.Any(step => step.Groups["layout"].Success && LayoutNamed(step.Groups["layout"].Value) == null))
                return false;

            // A usage is found at any depth. Joysticks and XR devices get the common ones only when they are connected.
            List<string> usages = steps.SelectMany(step => step.Groups["usage"].Captures.Cast<Capture>()).Select(usage => usage.Value).ToList();
            if (usages.Count > 0)
                return usages.All(usage => IsCommonUsage(usage) || ControlsOf(device).Any(control => control.Usages.Any(own => Same(own, usage))));

            // A step with only a layout or a display name, such as #(a), stands for any control.
            IEnumerable<string> names = steps.Select(step => step.Groups["name"].Value)
                .Select(name => name.Length == 0 ? "[^/]+" : name == "**" ? ".+" : Regex.Replace(Regex.Escape(name), @"(\\\*)+", "[^/]*"));
            var pattern = new Regex($"^{string.Join("/", names)}$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant, TimeSpan.FromSeconds(1));
            return ControlsOf(device).Any(control => pattern.IsMatch(control.Path));
        }

        /// <summary>Lists the controls at every depth, under each of their names.</summary>
        private List<(string Path, string[] Usages)> ControlsOf(string layout, int depth = 0)
        {
            if (controlsOf.TryGetValue(layout, out List<(string Path, string[] Usages)> found))
                return found;

            found = new List<(string, string[])>();
            if (layout.Length == 0 || depth > MaxDepth || InputSystem.LoadLayout(layout) is not { } loaded)
                return found;
            foreach (InputControlLayout.ControlItem item in loaded.controls)
            {
                // An item such as leftStick/x adds to or changes a child of another item.
                string name = item.name.ToString(), folder = name.Substring(0, name.LastIndexOf('/') + 1);
                IEnumerable<string> names = item.arraySize > 0 ? Enumerable.Range(0, item.arraySize).Select(index => name + index) : item.aliases.Select(alias => folder + alias).Prepend(name);
                foreach (string path in names)
                {
                    found.Add((path, item.usages.Select(usage => usage.ToString()).ToArray()));
                    found.AddRange(ControlsOf(item.layout.ToString(), depth + 1).Select(child => ($"{path}/{child.Path}", child.Usages)));
                }
            }

            return controlsOf[layout] = found;
        }
    }
}
