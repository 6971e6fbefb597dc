// Virtual calls, containers, and both ways of embedding JavaScript.
#include <cstdio>
#include <emscripten.h>
#include <map>
#include <memory>
#include <string>

EM_JS(int, twice, (int x), { return 2 * x; });

struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

struct Rectangle : Shape {
    int width, height;
    Rectangle(int width, int height) : width(width), height(height) {}
    int area() const override { return width * height; }
};

struct Square : Shape {
    int side;
    explicit Square(int side) : side(side) {}
    int area() const override { return side * side; }
};

int main()
{
    std::map<std::string, std::unique_ptr<Shape>> shapes;
    shapes["square"] = std::make_unique<Square>(5);
    shapes["rectangle"] = std::make_unique<Rectangle>(3, 4);
    for (const auto &[name, shape] : shapes)
        std::printf("%s %d, ", name.c_str(), shape->area());
    std::printf("%d and %d from JavaScript\n", twice(21), EM_ASM_INT({ return $0 + 4; }, 3));
}
