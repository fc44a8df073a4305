#nullable enable
using System;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "manage_tilemap",
        Description = "Create tilemaps and Tile assets, and paint, erase and read cells. paint takes a whole level as rows of characters with a legend, and get gives the same form.",
        Listed = false)]
    internal static class ManageTilemap
    {
        public const string Package = "com.unity.modules.tilemap";

        /// <summary>Unity's menu uses this value, which is close to the width of a regular hexagon of height 1.</summary>
        private const float HexagonWidth = 0.8659766f;

        /// <summary>The items of Unity's menu GameObject > 2D Object > Tilemap.</summary>
        public enum Layout { rectangular, hexagonal_point_top, hexagonal_flat_top, isometric, isometric_z_as_y }

        [ToolAction("create", Undoable = true, Description = "Makes a Tilemap, under a new Grid unless grid is given.")]
        public static SuccessResponse Create(
            [ToolParameter("The new object's name, by default Tilemap.")] string name = "Tilemap",
            [ToolParameter("An object that has a Grid, to add a layer to.")] string? grid = null,
            [ToolParameter("The new Grid's layout, by default rectangular.")] Layout? layout = null,
            [ToolParameter("The new Grid's [width,height] of a cell, in units.", ShownAs = typeof(double[]))] JToken? cell_size = null,
            [ToolParameter("A layer with a higher order is drawn in front.")] short sorting_order = 0)
        {
            RequiredPackages.Require(Package);
            if (grid != null && (layout != null || cell_size != null))
                throw Refusals.Invalid("layout and cell_size are for a new Grid. Leave them out, or leave out grid. manage_components changes a Grid that exists.");
            if (string.IsNullOrWhiteSpace(name))
                throw Refusals.Invalid("name is empty. Give one such as Ground.");

            var existing = (Grid?)(grid == null ? null : Resolver.Component(Resolver.GameObject(grid), typeof(Grid).FullName));
            return Transaction.Run("Create Tilemap", transaction =>
            {
                Grid parent = existing != null ? existing : MakeGrid(layout ?? Layout.rectangular, cell_size, transaction);
                GameObject made = GameObjectPlacement.CreateEmpty(name, parent.transform, transaction);
                Tilemap tilemap = Add<Tilemap>(made, transaction);
                TilemapRenderer renderer = Add<TilemapRenderer>(made, transaction);
                renderer.sortingOrder = sorting_order;
                if (parent.cellLayout == GridLayout.CellLayout.Hexagon)
                    tilemap.tileAnchor = Vector3.zero;
                if (parent.cellLayout is GridLayout.CellLayout.Isometric or GridLayout.CellLayout.IsometricZAsY)
                    renderer.sortOrder = TilemapRenderer.SortOrder.TopRight;
                return new SuccessResponse($"Created '{Resolver.PathOf(made)}'.", new JObject
                {
                    ["instanceID"] = ObjectIds.Of(made),
                    ["path"] = Resolver.PathOf(made),
                    ["gridInstanceID"] = ObjectIds.Of(parent.gameObject),
                    ["cellSize"] = Values.Show(parent.cellSize),
                });
            });
        }

        public static Tilemap Find(string target) => (Tilemap)Resolver.Component(Resolver.GameObject(target), typeof(Tilemap).FullName);

        private static Grid MakeGrid(Layout layout, JToken? cell_size, Transaction transaction)
        {
            Grid grid = Add<Grid>(GameObjectPlacement.CreateEmpty(nameof(Grid), GameObjectPlacement.ParentNamed(null), transaction), transaction);
            (grid.cellLayout, grid.cellSize) = layout switch
            {
                Layout.rectangular => (GridLayout.CellLayout.Rectangle, new Vector3(1, 1, 0)),
                Layout.isometric => (GridLayout.CellLayout.Isometric, new Vector3(1, 0.5f, 1)),
                Layout.isometric_z_as_y => (GridLayout.CellLayout.IsometricZAsY, new Vector3(1, 0.5f, 1)),
                _ => (GridLayout.CellLayout.Hexagon, new Vector3(HexagonWidth, 1, 1)),
            };
            if (layout == Layout.hexagonal_flat_top)
                grid.cellSwizzle = GridLayout.CellSwizzle.YXZ;
            if (cell_size != null)
            {
                Vector2 size = Values.To<Vector2>(cell_size, nameof(cell_size));
                grid.cellSize = Math.Min(size.x, size.y) > 0 ? new Vector3(size.x, size.y, grid.cellSize.z) : throw Values.Invalid(nameof(cell_size), cell_size, "two numbers above 0");
            }

            return grid;
        }

        private static T Add<T>(GameObject owner, Transaction transaction) where T : Component
        {
            T added = ComponentEdits.Add<T>(owner, transaction);
            transaction.Record(added);
            return added;
        }
    }
}
