using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.UIElements;

namespace PlayGoblin
{
    /// <summary>The buttons and texts of UI Toolkit. Points are Unity's: pixels from the bottom left.</summary>
    sealed class ToolkitControls
    {
        const float MinAlpha = 0.05f;

#if UNITY_6000_5_OR_NEWER
        readonly Dictionary<PanelRenderer, VisualElement> rendered = new Dictionary<PanelRenderer, VisualElement>();
#endif
        VisualElement pressed;

        public string Focus =>
            Roots().Select(root => root.panel.focusController.focusedElement).OfType<Button>().Select(PathOf).FirstOrDefault();

        public IEnumerable<Core.Button> Buttons() =>
            Shown().Where(element => IsButton(element) && element.enabledInHierarchy).Select(Describe);

        public IEnumerable<(string, string)> Texts() =>
            Shown().OfType<TextElement>().Where(element => TextOf(element) != "").Select(element => (PathOf(element), TextOf(element)));

        public IEnumerable<(string, object)> Settings() =>
            Shown().Select(element => ("control " + PathOf(element) + " style", element is Toggle toggle ? toggle.value : (object)element.GetClasses().ToList()));

        public Core.Touch HitTest(Vector2 point) =>
            TopAt(point) is VisualElement top
                ? new Core.Touch
                {
                    Top = PathOf(top),
                    Button = Lineage(top).Where(IsButton).Select(PathOf).FirstOrDefault() ?? "",
                    IsDrawn = top.resolvedStyle.backgroundColor.a > MinAlpha || top is TextElement || top.childCount > 0,
                }
                : null;

        public bool Press(Vector2 point, bool down)
        {
            var target = down ? TopAt(point) : pressed;
            pressed = down ? target : null;
            if (target?.panel == null)
                return false;
            var place = ToPanel(target.panel, point);
            var given = new Event { type = down ? EventType.MouseDown : EventType.MouseUp, mousePosition = place, clickCount = 1 };
            using (var pointer = down ? (EventBase)PointerDownEvent.GetPooled(given) : PointerUpEvent.GetPooled(given))
                target.panel.visualTree.SendEvent(pointer);
            return true;
        }

        /// <summary>Those on top first.</summary>
        IEnumerable<VisualElement> Roots()
        {
            var roots = Objects.All<UIDocument>().OrderByDescending(document => document.sortingOrder).Select(document => document.rootVisualElement);
#if UNITY_6000_5_OR_NEWER
            foreach (var renderer in Objects.All<PanelRenderer>().Where(found => !rendered.ContainsKey(found)))
            {
                rendered[renderer] = null;
                renderer.RegisterUIReloadCallback((PanelRenderer reloaded, VisualElement root) => rendered[reloaded] = root);
            }
            roots = roots.Concat(rendered.Values.ToList());
#endif
            return roots.Where(root => root?.panel != null);
        }

        IEnumerable<VisualElement> Shown() =>
            Roots().SelectMany(root => root.Query<VisualElement>().ToList()).Distinct()
                .Where(element => element.visible && Lineage(element).All(part => part.resolvedStyle.display != DisplayStyle.None && part.resolvedStyle.opacity > MinAlpha));

        VisualElement TopAt(Vector2 point) =>
            Roots().Select(root => root.panel.Pick(ToPanel(root.panel, point))).FirstOrDefault(top => top != null);

        static Core.Button Describe(VisualElement element)
        {
            // There is no way from a panel to the screen but to measure the way back.
            var origin = RuntimePanelUtils.ScreenToPanel(element.panel, Vector2.zero);
            var scale = 1 / (RuntimePanelUtils.ScreenToPanel(element.panel, new Vector2(1, 0)).x - origin.x);
            var box = element.worldBound;
            return new Core.Button
            {
                Path = PathOf(element),
                Label = element.Query<TextElement>().ToList().Select(TextOf).FirstOrDefault(text => text != "") ?? element.name,
                Left = (box.x - origin.x) * scale,
                Top = (box.y - origin.y) * scale,
                Width = box.width * scale,
                Height = box.height * scale,
                Toggle = element is Toggle,
            };
        }

        static Vector2 ToPanel(IPanel panel, Vector2 point) =>
            RuntimePanelUtils.ScreenToPanel(panel, new Vector2(point.x, Screen.height - point.y));

        static IEnumerable<VisualElement> Lineage(VisualElement element)
        {
            for (; element != null; element = element.parent)
                yield return element;
        }

        static string PathOf(VisualElement element) =>
            string.Join("/", Lineage(element).Reverse().Select(part => string.IsNullOrEmpty(part.name) ? Core.Json.Write(part.parent?.IndexOf(part) ?? 0) : part.name));

        static bool IsButton(VisualElement element) => element is Button || element is Toggle;
        static string TextOf(TextElement element) => (element.text ?? "").Trim();
    }
}
