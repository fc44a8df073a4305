#nullable enable
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace UnityMcpNative.Tools
{
    /// <summary>Chooses what to capture, and builds the reply.</summary>
    internal static class Screenshots
    {
        private const int DefaultSide = 1024;
        private const int MinSide = 32;
        private const int MaxSide = 4096;

        /// <summary>In base64 this is 4 MB, and clients refuse images not far above that.</summary>
        private const int MaxPngBytes = 3_000_000;

        private const string NoOverlays = "It leaves out overlay UI.";

        [ToolAction(typeof(ManageCamera), "screenshot", ReadOnly = true)]
        public static Task<object> Screenshot(PictureSource origin, PictureOptions options) => Take(origin, options, isSheet: options.batch != null);

        [ToolAction(typeof(ManageCamera), "screenshot_multiview", ReadOnly = true)]
        public static Task<object> Multiview(PictureOptions options) => Take(new PictureSource(), options, isSheet: true);

        /// <summary>Refuses what can be refused without taking the picture.</summary>
        public static void Check(PictureSource origin, PictureOptions options)
        {
            if (SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null)
                throw new ToolException("no_graphics_device", "This Editor has no graphics device, so it draws nothing. Start it without -nographics.");

            if (options.max_resolution is < MinSide or > MaxSide || origin.screenshot_super_size is < 1 or > 4)
                throw Refusals.Invalid($"max_resolution must be {MinSide} to {MaxSide}, and screenshot_super_size 1 to 4.");
        }

        private static async Task<object> Take(PictureSource origin, PictureOptions options, bool isSheet)
        {
            Check(origin, options);
            int side = options.max_resolution ?? DefaultSide;
            string? file = FileFor(options);
            var data = new JObject();
            (Picture full, string source, string what) = await Capture(origin, options, isSheet, side, data);
            bool isBlank = data["views"]?.All(view => (bool)view["isBlank"]!) ?? full.IsBlank;
            (data["captureSource"], data["originalWidth"], data["originalHeight"], data["isBlank"]) = (source, full.Width, full.Height, isBlank);
            string message = $"{what} Captured at {full.Width}x{full.Height}." + (isBlank ? " The frame is blank, all one colour: check that a camera is on and has something in view." : "");
            if (origin.labels == true)
                message += Label(full, source, data);
            if (file != null)
            {
                file = Save(full, file);
                (data["path"], data["fullPath"]) = (file, OutputPaths.Full(file));
                message += $" Saved as {file}.";
            }

            return options.include_image == false ? new SuccessResponse(message, data) : WithImage(message, data, full, side);
        }

        public static object WithImage(string message, JObject data, Picture full, int side)
        {
            Picture shown = full.Within(side);
            byte[] png;
            while ((png = shown.ToPng()).Length > MaxPngBytes)
                shown = full.Within(Math.Max(shown.Width, shown.Height) * 3 / 4);
            (data["imageWidth"], data["imageHeight"]) = (shown.Width, shown.Height);
            return new ImageResponse(message, data, png);
        }

        private static async Task<(Picture, string Source, string What)> Capture(PictureSource origin, PictureOptions options, bool isSheet, int side, JObject data)
        {
            bool isPlaced = origin.view_position != null || origin.view_rotation != null;
            bool isViewpoint = isSheet || isPlaced || options.view_target != null;
            if (new[] { isViewpoint, origin.camera != null, origin.capture_source == CaptureSource.scene_view }.Count(isGiven => isGiven) > 1 || (isSheet && isPlaced))
                throw Refusals.Invalid("Give one source: camera, scene_view, batch or view_position. To aim the Scene view, use manage_scene scene_view_frame.");

            int scale = origin.screenshot_super_size ?? 1;
            if (isSheet)
                return (Viewpoints.Sheet(options, side, data), "multiview", "One tile for each of data.views, in reading order.");
            if (isViewpoint)
                return (Viewpoints.One(origin, options, Math.Min(side * scale, MaxSide)), "viewpoint", $"A temporary camera's view. {NoOverlays}");
            if (origin.capture_source == CaptureSource.scene_view)
                return (await EditorViews.OfScene(view => Render(view, scale)), "scene_view", "The Scene view, without gizmos.");

            EditorWindow? gameView = origin.camera == null ? EditorViews.GameView : null;
            if (gameView != null)
            {
                return scale == 1
                    ? (await EditorViews.OfGame(gameView), "game_view", "The Game view, with its UI.")
                    : throw Refusals.Invalid("The Game view has the size that its window sets. Give a camera for screenshot_super_size.");
            }

            Camera? camera = origin.camera != null ? CameraOn(Resolver.GameObject(origin.camera)) : Camera.main;
            if (camera == null)
                throw new ToolException("not_found", "No Game view is open, and no enabled camera is tagged MainCamera. Give a camera or a view_target.");
            data["camera"] = Resolver.PathOf(camera.gameObject);
            return (Render(camera, scale), "camera", $"The camera '{data["camera"]}'{(origin.camera == null ? ", since no Game view is open" : "")}. {NoOverlays}");
        }

        /// <summary>Labels the picture if it shows the Game view, and gives a sentence for the reply.</summary>
        private static string Label(Picture picture, string source, JObject data)
        {
            if (source != "game_view")
                return " It has no labels, because only a picture of the Game view shows the UI. read_screen lists it.";

            var outline = new ScreenOutline(withObjects: false, filter: null, new PageParameters());
            PictureLabels.Draw(picture, outline);
            data["labels"] = outline.ToData();
            return " Its numbers are those of data.labels.";
        }

        private static Camera CameraOn(GameObject owner) => owner.GetComponents<Camera>().FirstOrDefault()
            ?? throw new ToolException("not_found", $"'{Resolver.PathOf(owner)}' has no Camera. list_cameras names those that do; view_target looks at an object.");

        /// <summary>
        /// A camera with a viewport draws into only that part of its texture, so the texture gets the size of the whole screen.
        /// </summary>
        private static Picture Render(Camera camera, int scale)
        {
            (double width, double height) = (camera.pixelWidth / Math.Max(camera.rect.width, 0.01f), camera.pixelHeight / Math.Max(camera.rect.height, 0.01f));
            double factor = Math.Min(scale, MaxSide / Math.Max(1, Math.Max(width, height)));
            return Picture.Of(camera, Math.Max(1, (int)(width * factor)), Math.Max(1, (int)(height * factor)));
        }

        /// <summary>Returns the path to save to without its extension, or null if no file is wanted.</summary>
        public static string? FileFor(PictureOptions options)
        {
            if (options.include_image != false && options.screenshot_file_name == null && options.output_folder == null)
                return null;
            if (LoadedLibrary.Get().Settings().Value<bool>("read_only"))
                throw new ToolException("read_only", "Files cannot be saved in read-only mode. Leave out include_image, screenshot_file_name and output_folder.");

            string name = options.screenshot_file_name ?? DateTime.Now.ToString("'screenshot-'yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
            if (!OutputPaths.IsPlainName(name))
                throw Refusals.Invalid("screenshot_file_name must be a plain file name. Give its folder as output_folder.");
            return $"{OutputPaths.Checked(options.output_folder ?? "Screenshots")}/{(name.EndsWith(".png", StringComparison.OrdinalIgnoreCase) ? Path.GetFileNameWithoutExtension(name) : name)}";
        }

        public static string Save(Picture picture, string stem)
        {
            string path = $"{stem}.png";
            for (int copy = 1; File.Exists(OutputPaths.Full(path)); copy++)
                path = $"{stem}-{copy}.png";
            Directory.CreateDirectory(OutputPaths.Full(AssetFiles.FolderOf(path)));
            AtomicFile.Write(OutputPaths.Full(path), picture.ToPng());
            return path;
        }
    }
}
