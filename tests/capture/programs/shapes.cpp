namespace shapes
{
struct Square {
    int side;
    int area() const
    {
        return side * side;
    }
};

template <typename Number> Number twice(Number number)
{
    return number + number;
}
} // namespace shapes

int main()
{
    return shapes::twice(shapes::Square{0}.area());
}
