#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Reads and changes the project's physics settings, which include the layer collision matrix.</summary>
    internal static class Settings
    {
        private const string Mode = "simulationMode";

        [ToolAction(typeof(ManagePhysics), "get_settings", ReadOnly = true)]
        public static SuccessResponse Get([ToolParameter("3d (the default) or 2d. An action with a target goes by that object. validate also takes both.")] string? dimension = null)
        {
            Engine engine = Engine.Named(dimension);
            JObject shown = Numbers.WithLists(Properties.Read(StoredProperties.Settings(engine.SettingsPath), engine.SettingNames));
            shown[Mode] = engine.SimulationMode.ToString();
            return new SuccessResponse($"Read the {engine.Dimension} physics settings.", shown);
        }

        [ToolAction(typeof(ManagePhysics), "set_settings")]
        public static SuccessResponse Set([ToolParameter("The values to set, by the names that get_settings gives.", ShownAs = typeof(JObject))] JToken settings, string? dimension = null)
        {
            Engine engine = Engine.Named(dimension);
            List<JProperty> given = new DescriptionKeys(Numbers.CheckedValues(settings, nameof(settings)), nameof(settings)).TakeAll(_ => true);
            JProperty? mode = given.Find(each => Names.Bare(each.Name) == Names.Bare(Mode));
            return Change(engine, "Set physics settings", (manager, transaction) =>
            {
                JObject readBack = Numbers.WithLists(Properties.Write(manager, given.Where(each => each != mode), transaction));
                if (mode != null)
                {
                    StepMode wanted = Values.To<StepMode>(mode.Value, Mode);
                    engine.SimulationMode = wanted;
                    readBack[Mode] = engine.SimulationMode == wanted ? wanted.ToString() : throw Values.Invalid(Mode, mode.Value, "FixedUpdate or Script in this version of Unity");
                }

                return new SuccessResponse($"Set the {engine.Dimension} physics settings.", new { changed = given.ConvertAll(each => each.Name), settings = readBack });
            });
        }

        [ToolAction(typeof(ManagePhysics), "get_collision_matrix", ReadOnly = true)]
        public static SuccessResponse GetMatrix(string? dimension = null)
        {
            Engine engine = Engine.Named(dimension);
            var layers = Enumerable.Range(0, 32).Select(index => new { index, name = LayerMask.LayerToName(index) }).Where(layer => layer.name.Length > 0).ToList();
            var matrix = new JObject();
            foreach (var row in layers)
            {
                var cells = new JObject();
                foreach (var column in layers.Where(column => column.index <= row.index))
                    cells[column.name] = engine.Collides(row.index, column.index);
                matrix[row.name] = cells;
            }

            return new SuccessResponse("Each pair of layers is listed once, under the later of the two.", new { layers, matrix });
        }

        [ToolAction(typeof(ManagePhysics), "set_collision_matrix")]
        public static SuccessResponse SetMatrix(
            [ToolParameter("A layer's name or index.")] string layer_a,
            [ToolParameter("The other layer's name or index.")] string layer_b,
            [ToolParameter("Whether the two layers collide. The default is true.")] bool collide = true,
            string? dimension = null)
        {
            Engine engine = Engine.Named(dimension);
            (int first, int second) = (Resolver.LayerFor(layer_a), Resolver.LayerFor(layer_b));
            return Change(engine, "Set layer collision", (_, _) =>
            {
                engine.SetCollides(first, second, collide);
                return engine.Collides(first, second) == collide
                    ? new SuccessResponse($"'{Label(first)}' and '{Label(second)}' {(collide ? "collide" : "do not collide")} in {engine.Dimension}.", new { layer_a, layer_b, collide })
                    : throw Refusals.ByUnity("change the collision matrix");
            });
        }

        private static string Label(int layer) => LayerMask.LayerToName(layer) is { Length: > 0 } name ? name : layer.ToString(CultureInfo.InvariantCulture);

        private static SuccessResponse Change(Engine engine, string undoName, Func<Object, Transaction, SuccessResponse> change)
        {
            // A running game's scripts change the same object, and their values must not reach the file.
            bool saves = !EditorApplication.isPlaying;
            Object manager = StoredProperties.Settings(engine.SettingsPath);
            if (saves)
            {
                AssetFiles.RequireUnlocked(engine.SettingsPath);
                manager = OutsideChanges.CatchUp(manager);
            }

            return Transaction.Run(undoName, transaction =>
            {
                AssetFiles.StayCleanOnRollback(manager, transaction);
                transaction.Record(manager);
                SuccessResponse reply = change(manager, transaction);
                Undo.FlushUndoRecordObjects();
                if (saves)
                    AssetFiles.SaveIfDirty(manager);
                if (EditorUtility.IsDirty(manager))
                    transaction.Note(saves ? "The file is not written yet: File/Save Project does that." : "The Editor is in Play mode, so the file was not written. To keep the change, stop and call again.");
                return reply;
            });
        }
    }
}
